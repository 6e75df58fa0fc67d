import { type Report, text } from '../../shared/report/report';
import { terminalLines } from '../../shared/report/terminal';
import { printableLines } from '../../shared/text/escape';
import { print } from './output';
import { warningsSoFar } from './warnings';

function listTypedArrays(_key: string, value: unknown): unknown {
  return ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
}

function jsonOf(result: object): string {
  // Inside a JSON string, the escape that this writes means the same character.
  return printableLines(JSON.stringify({ ...result, warnings: warningsSoFar() }, listTypedArrays, 2));
}

/** Prints a command's result: as JSON under --json, otherwise as the report that `layOut` gives. */
export function printReport<Result extends object>(
  result: Result,
  { json }: { json?: boolean },
  layOut: (result: Result) => Report,
): void {
  print(`${json ? jsonOf(result) : terminalLines(layOut(result)).join('\n')}\n`);
}

/** The end of a report that names what the command wrote, if anything. */
export const wrote = (what: string | undefined): Report => [{ blocks: [text(what && `Wrote ${what}`, 'verbatim')] }];
