import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { isLoopbackAddress } from '../backend/addresses';

/**
 * Decides who gets an answer. The token is the first folder of every address and never a cookie: browsers send a
 * cookie to every port of a host, so to the servers of other users of a login node too.
 */
export class Gate {
  readonly token = randomBytes(18).toString('hex');

  /** The rest of the request's address after the token, or null if the request is refused. */
  admit({ headers: { host, origin }, url = '' }: IncomingMessage): string | null {
    // A foreign host name that resolves to this machine is DNS rebinding; a foreign origin is another page.
    const ownOrigin = `http://${host}`;
    if (!isLoopbackAddress(ownOrigin) || (origin !== undefined && origin !== ownOrigin)) return null;
    const expected = Buffer.from(`/${this.token}`);
    const given = Buffer.from(url.slice(0, expected.length));
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) return null;
    const rest = url.slice(expected.length);
    return rest === '' || rest.startsWith('/') ? rest : null;
  }
}
