import { DEFAULT_WIDTH, type Figure } from '../../../shared/figures/figure';
import { VIEW_FILE_ENDING } from '../../../shared/user-data/documents';

const shellWord = (text: string) => (/^[\w.,=+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** What draws the figure from the saved view of the trace `name`, in a POSIX shell. */
export function renderCommand(name: string, { width, height, theme, runs: [{ title }] }: Figure): string {
  const options = [
    ['--view', name + VIEW_FILE_ENDING],
    width !== DEFAULT_WIDTH && ['--width', `${width}`],
    height !== null && ['--height', `${height}`],
    theme !== 'light' && ['--theme', theme],
    title && ['--title', title],
  ];
  const words = options.flatMap((option) => option || []);
  return `idlewave render TRACE -o figure.svg ${words.map(shellWord).join(' ')}`;
}
