// Which folder may import which. A folder imports only from the rows below its own, so those of one row know nothing
// of each other. `npm run check-imports` enforces this, and that no folders or files form a circle at any depth.
module.exports = {
  src: [['main', 'renderer'], ['shared']],

  'src/main': [
    ['cli', 'desktop', 'library'],
    ['server'],
    ['backend'],
    ['user-data'],
    ['engine'],
    ['simulation'],
    ['disk'],
    ['unpack'],
  ],

  'src/renderer': [['app'], ['panels'], ['commands'], ['workspace', 'timeline'], ['ui'], ['store'], ['host', 'styles']],

  'src/shared': [
    ['rpc'],
    ['figures', 'sections'],
    ['scene'],
    ['query', 'user-data'],
    ['findings', 'models', 'search', 'view'],
    ['simulation'],
    ['convert'],
    ['analysis', 'formats'],
    ['index'],
    ['trace'],
    ['report'],
    ['text'],
    ['base'],
  ],
};
