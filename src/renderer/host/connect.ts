import { BRIDGE_NAME, type DesktopBridge } from '../../shared/rpc/desktop-bridge';
import { connectServer } from './browser-host';
import { connectDesktop } from './desktop-host';
import type { Host } from './host';

export function connectHost(): Promise<Host> {
  const bridge: DesktopBridge | undefined = Reflect.get(window, BRIDGE_NAME);
  return bridge ? connectDesktop(bridge) : connectServer();
}
