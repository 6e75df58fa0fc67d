const layers = require('./layers.cjs');

const anyOf = (parent, names) => `^${parent}/(${names.join('|')})(/|\\.ts$)`;
const packages = (...names) => [`^node_modules/(@types/)?(${names.join('|')})/`];
const forbid = (name, comment, from, to, scope = 'module') => ({ name, comment, severity: 'error', scope, from, to });

const layerRules = Object.entries(layers).flatMap(([parent, rows]) => [
  ...rows.flatMap((row, index) =>
    row.map((folder) =>
      forbid(
        'layers',
        `${parent}/${folder} may import only the folders below it in layers.cjs.`,
        { path: anyOf(parent, [folder]) },
        { path: `^${parent}/`, pathNot: anyOf(parent, [folder, ...rows.slice(index + 1).flat()]) },
      ),
    ),
  ),
  forbid(
    'no-layer',
    `Put this file into a folder, and give the folder its place under ${parent} in layers.cjs.`,
    {},
    { path: `^${parent}/`, pathNot: anyOf(parent, rows.flat()) },
  ),
]);

module.exports = {
  forbidden: [
    ...layerRules,
    forbid('circle-of-files', 'Move what both need into a file of its own.', {}, { circular: true }),
    forbid('circle-of-folders', 'Move what both need into a lower folder.', {}, { circular: true }, 'folder'),
    forbid(
      'node',
      'The window and src/shared run without Node.',
      { path: '^src/(shared|renderer)/' },
      { dependencyTypes: ['core'] },
    ),
    forbid(
      'electron',
      'Only src/main/desktop imports Electron.',
      { pathNot: '^src/main/desktop/' },
      { path: packages('electron') },
    ),
    forbid(
      'window',
      "Only src/renderer imports the window's libraries.",
      { pathNot: '^src/renderer/' },
      { path: packages('react', 'react-dom', 'pixi.js', 'dexie') },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    // Imports of types count too.
    tsPreCompilationDeps: true,
    skipAnalysisNotInRules: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'default'] },
  },
};
