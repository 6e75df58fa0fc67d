// electron-builder's hook after all is built. It wraps the unpacked Linux app in a Debian package with dpkg-deb.
// The builder's own deb target insists on a homepage, and downloads a Ruby to do the same.
import { execFileSync, spawnSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

const { name, version, description, author } = JSON.parse(readFileSync('package.json', 'utf8'));

/** By the name of electron-builder's folder. */
const ARCHITECTURES = { 'linux-unpacked': 'amd64', 'linux-arm64-unpacked': 'arm64' };

/** What Electron links against, less what these bring along. Debian 13 and Ubuntu 24.04 renamed two of them. */
const DEPENDS = ['libgtk-3-0t64 | libgtk-3-0', 'libasound2t64 | libasound2', 'libnss3', 'libgbm1'];

const run = (command, ...words) => execFileSync(command, words, { encoding: 'utf8' });

function textFiles(associations, architecture, kibibytes) {
  const lines = (...texts) => `${texts.join('\n')}\n`;
  return {
    'DEBIAN/control': lines(
      `Package: ${name}`,
      `Version: ${version}`,
      `Architecture: ${architecture}`,
      `Maintainer: ${author}`,
      `Installed-Size: ${kibibytes}`,
      `Depends: ${DEPENDS.join(', ')}`,
      'Section: devel',
      'Priority: optional',
      `Description: ${description}`,
    ),
    [`usr/share/applications/${name}.desktop`]: lines(
      '[Desktop Entry]',
      'Type=Application',
      `Name=${name}`,
      `Comment=${description}`,
      `Exec=/opt/${name}/${name} %U`,
      `Icon=${name}`,
      'Categories=Development;Profiling;',
      `MimeType=${associations.map(({ mimeType }) => `${mimeType};`).join('')}`,
    ),
    [`usr/share/mime/packages/${name}.xml`]: lines(
      '<?xml version="1.0" encoding="UTF-8"?>',
      '<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">',
      ...associations.map(
        ({ mimeType, name, ext }) =>
          `  <mime-type type="${mimeType}"><comment>${name}</comment><glob pattern="*.${ext}"/></mime-type>`,
      ),
      '</mime-info>',
    ),
  };
}

function buildDeb(outDir, unpacked, { fileAssociations, compression }) {
  const architecture = ARCHITECTURES[unpacked];
  const root = mkdtempSync(join(outDir, 'deb-'));
  const place = (path) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    return join(root, path);
  };
  try {
    cpSync(join(outDir, unpacked), place(`opt/${name}`), { recursive: true });
    cpSync('resources/icon.svg', place(`usr/share/icons/hicolor/scalable/apps/${name}.svg`));
    cpSync('LICENSE', place(`usr/share/doc/${name}/copyright`));
    symlinkSync(`../../opt/${name}/${name}`, place(`usr/bin/${name}`));
    const kibibytes = Number.parseInt(run('du', '-sk', root), 10);
    for (const [path, text] of Object.entries(textFiles(fileAssociations, architecture, kibibytes)))
      writeFileSync(place(path), text);
    run('chmod', '-R', 'u=rwX,go=rX', root);
    // Where user namespaces are restricted, as on Ubuntu 24.04, the sandbox starts through this helper.
    chmodSync(join(root, `opt/${name}/chrome-sandbox`), 0o4755);
    const deb = join(outDir, `${name}_${version}_${architecture}.deb`);
    run('dpkg-deb', '--root-owner-group', compression === 'store' ? '-Znone' : '-Zxz', '--build', root, deb);
    return deb;
  } finally {
    rmSync(root, { recursive: true });
  }
}

export default function afterAllArtifactBuild({ outDir, platformToTargets, configuration }) {
  if (![...platformToTargets.keys()].some(({ name }) => name === 'linux')) return [];
  if (spawnSync('dpkg-deb', ['--version']).error) {
    console.error('No .deb is built, as dpkg-deb is not installed.');
    return [];
  }
  return readdirSync(outDir)
    .filter((folder) => folder in ARCHITECTURES)
    .map((folder) => buildDeb(outDir, folder, configuration));
}
