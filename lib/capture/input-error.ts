export type InputErrorCode = "unusable_input" | "limit_exceeded";

/** Input that is refused as a whole. The message tells the user what to do. */
export class InputError extends Error {
  constructor(
    readonly code: InputErrorCode,
    message: string,
  ) {
    super(message);
  }
}
