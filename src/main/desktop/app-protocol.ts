import { join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { net, protocol } from 'electron';
import { rendererFolder } from '../backend/installation';
import { pageHeaders } from '../backend/page-headers';

const SCHEME = 'idlewave';

/** The page has an origin of its own: under file:// it could read any file, and no headers would apply. */
export const APP_ADDRESS = `${SCHEME}://app/index.html`;

/** Must run before the app is ready. */
export function declareAppProtocol(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
  ]);
}

export function handleAppProtocol(): void {
  protocol.handle(SCHEME, async (request) => {
    const file = join(rendererFolder, new URL(request.url).pathname);
    const found =
      file.startsWith(rendererFolder + sep) && (await net.fetch(pathToFileURL(file).href).catch(() => null));
    if (!found) return new Response(null, { status: 404 });
    return new Response(found.body, { headers: { ...Object.fromEntries(found.headers), ...pageHeaders } });
  });
}
