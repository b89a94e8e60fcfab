/** A fault in what the user gave us. Its message names the cause and is safe to show; `status` is its HTTP status. */
export class InputError extends Error {
  override readonly name = 'InputError';

  constructor(
    message: string,
    readonly status: number = 400,
  ) {
    super(message);
  }
}
