const KEYWORD = /^(?=(?:EXCLUDE|INCLUDE|MANGLED|DEMANGLED|FORTRAN|SCOREP_\w+_NAMES_(?:BEGIN|END))$)/;

/** Score-P splits rules at spaces, cuts them at `#`, and reads what is left as a shell pattern or a keyword. */
function patternOf(name: string): string {
  return name
    .replace(/[ #*?[\]]|([\\\p{Cc}])/gu, (character, unwritable) => (unwritable ? '?' : `\\${character}`))
    .replace(KEYWORD, '\\');
}

/** The text of a filter file that keeps Score-P from recording the functions. */
export function scorepFilter(names: string[]): string {
  const rules = [...new Set(names)].filter((name) => name !== '').map((name) => `  EXCLUDE ${patternOf(name)}`);
  return [
    '# Set SCOREP_FILTERING_FILE to the path of this file, and record again.',
    'SCOREP_REGION_NAMES_BEGIN',
    ...rules,
    'SCOREP_REGION_NAMES_END',
    '',
  ].join('\n');
}
