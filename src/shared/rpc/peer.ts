import { createBirpc } from 'birpc';
import { decode, encode } from './codec';

type Method = (...parameters: unknown[]) => unknown;

/** One end of a connection. The transport hands it what arrives. */
export interface Peer {
  receive(message: Uint8Array): Promise<void>;
  call(service: string, method: string, parameters: unknown[]): Promise<unknown>;
  /** A call that gets no answer. */
  notify(service: string, method: string, parameters: unknown[]): void;
  /** Calls that still wait are rejected with the reason. */
  close(reason: Error): void;
}

/** `local` holds the services, by name, that the other end may call. */
export function createPeer(local: object, send: (message: Uint8Array<ArrayBuffer>) => void): Peer {
  let receive: Peer['receive'];
  const rpc = createBirpc<Record<string, Method>, object, false>(
    {},
    {
      post: (message) => void send(message),
      on: (listener) => {
        receive = async (message) => listener(message);
      },
      serialize: encode,
      deserialize: decode,
      resolver: (name) => findMethod(local, name),
      proxify: false,
      // Indexing and analysis take as long as they take.
      timeout: -1,
    },
  );
  return {
    receive: (message) => receive(message),
    call: (service, method, parameters) => rpc.$call(`${service}.${method}`, ...parameters),
    notify: (service, method, parameters) => {
      if (!rpc.$closed) rpc.$callEvent(`${service}.${method}`, ...parameters);
    },
    close: (reason) => rpc.$close(reason),
  };
}

function findMethod(services: object, name: string): Method | undefined {
  const [serviceName, methodName] = String(name).split('.');
  if (!Object.hasOwn(services, serviceName) || methodName in Object.prototype) return undefined;
  const service = Reflect.get(services, serviceName);
  return typeof service[methodName] === 'function' ? service[methodName].bind(service) : undefined;
}

/** An object whose every method is `call`. */
export function remoteService<Service extends object>(call: (method: string, parameters: unknown[]) => unknown) {
  return new Proxy({} as Service, {
    get: (_, method) =>
      // Without this exception, awaiting the service would take it for a promise.
      typeof method === 'symbol' || method === 'then'
        ? undefined
        : (...parameters: unknown[]) => call(method, parameters),
  });
}
