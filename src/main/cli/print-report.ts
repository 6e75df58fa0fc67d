import type { Report } from '../../shared/report/report';
import { terminalLines } from '../../shared/report/terminal';
import { printResult } from './output';

/** Prints a command's result: as JSON under --json, otherwise as the report that `layOut` gives. */
export function printReport<Result>(result: Result, options: { json?: boolean }, layOut: (result: Result) => Report) {
  printResult(result, options, () => terminalLines(layOut(result)));
}
