import { byId, element } from '../dom.js';

/** Reports each file that is chosen, or dropped anywhere on the page. */
export function onFile(open: (file: File) => void): void {
  const input = byId<HTMLInputElement>('file');
  const take = (file?: File): void => {
    if (!file) return;
    markSample(undefined);
    open(file);
  };
  byId('open').onclick = () => input.click();
  input.onchange = () => {
    take(input.files?.[0]);
    // Otherwise choosing the same file again would go unreported.
    input.value = '';
  };

  const highlight = (on: boolean): boolean => document.body.classList.toggle('dropping', on);
  document.ondragover = (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    highlight(true);
  };
  document.ondragleave = () => void highlight(false);
  document.ondrop = (event) => {
    event.preventDefault();
    highlight(false);
    take(event.dataTransfer?.files[0]);
  };
}

function markSample(name: string | undefined): void {
  for (const button of byId('samples').children)
    button.setAttribute('aria-pressed', String(button.textContent === name));
}

export function offerSamples(names: string[], open: (name: string) => void): void {
  const choose = (name: string): void => {
    markSample(name);
    open(name);
  };
  byId('samples').replaceChildren(
    ...names.map((name) => element('button', { type: 'button', onclick: () => choose(name) }, name)),
  );
}
