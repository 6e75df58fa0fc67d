import { RE2JS, RE2JSSyntaxException } from 're2js';
import { InputError } from '../base/input-error';

/** The time for each name grows with these. Only counts such as {900}, many times over, give more. */
const MOST_INSTRUCTIONS = 50_000;
const UNSUPPORTED =
  'A regular expression here cannot look ahead, refer back, or repeat more than 1,000 times. To leave names out, put - before it, as in -/^MPI_/.';

/**
 * A user's regular expression, in any case. JavaScript only checks its syntax: its own engine can take for ever on one
 * name, whereas RE2's time is linear in the name's length.
 */
export function compilePattern(source: string): (name: string) => boolean {
  new RegExp(source);
  try {
    const pattern = RE2JS.compile(RE2JS.translateRegExp(source), RE2JS.CASE_INSENSITIVE | RE2JS.LOOKBEHINDS);
    if (pattern.programSize() > MOST_INSTRUCTIONS)
      throw new InputError('The regular expression repeats too much; use * or + in place of large counts.');
    return (name) => pattern.test(name);
  } catch (error) {
    throw error instanceof RE2JSSyntaxException ? new InputError(UNSUPPORTED) : error;
  }
}
