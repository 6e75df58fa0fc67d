import { Command } from 'commander';
import { printable } from '../../../shared/text/escape';
import { version } from '../../backend/installation';
import { commands } from '../commands';
import { exitWithError } from '../exit';
import { print } from '../output';

async function main(words: string[]): Promise<void> {
  const program = new Command('idlewave')
    .description('See idle waves, waits and the critical path in traces of parallel programs.')
    .usage('[TRACE [TRACE]]\n       idlewave COMMAND [options] ...')
    .version(version)
    .exitOverride()
    .enablePositionalOptions()
    .helpCommand(true)
    .showHelpAfterError('Add --help to see how it is used.')
    .configureOutput({
      writeOut: print,
      outputError: (text, write) =>
        write(
          `idlewave: ${printable(
            text
              .trim()
              .replace(/^error: /, '')
              .replaceAll('\n', ' '),
          )}\n`,
        ),
    });

  for (const { name, summary, load } of commands) {
    const command = program.command(name).summary(summary);
    if (words.includes(name)) (await load()).define(command);
  }

  program
    .argument('[TRACE]', 'a trace to open in the window, or the address of "idlewave serve"')
    .argument('[OTHER]', 'a second trace, to open beside it')
    .option('--user-data-dir <DIR>', 'keep the settings, notes and caches of the window in this folder')
    .option('--electron <SWITCH...>', 'pass a switch to Electron, as in --electron=--disable-gpu')
    .option('--download-electron', 'try to download Electron now, although that failed a short while ago')
    .action(async (_first, _second, options) =>
      (await import('../window/open-window')).openWindow(program.args, options),
    );
  await program.parseAsync(words, { from: 'user' });
}

// Past `ulimit -f` a write should fail like any other. A library's exit handler would end the process instead.
process.on('SIGXFSZ', () => {});
process.on('uncaughtException', exitWithError);
main(process.argv.slice(2)).catch(exitWithError);
