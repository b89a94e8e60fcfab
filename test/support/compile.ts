import { execFileSync } from 'node:child_process';

/** The command line and the server's workers run from `dist/`, as they do for users. */
export default function compile() {
  execFileSync('npm', ['run', '--silent', 'build'], { stdio: 'inherit' });
}
