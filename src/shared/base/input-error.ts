/** A fault in what the user gave us. Its message is a whole sentence: the cause, and what to do about it. */
export class InputError extends Error {}
