import './styles/index.css';
import { createRoot } from 'react-dom/client';
import { App } from './app/app';
import { startApp } from './app/start';
import { connectHost } from './host/connect';
import { messageOf } from './store/app-store';
import { prepareCanvas } from './timeline/take-canvas';
import { Failure, Loading } from './ui/empty';

const root = createRoot(document.getElementById('root') as HTMLElement);
root.render(<Loading>Connecting to the engine…</Loading>);
connectHost()
  .then(startApp)
  .then(
    (workspace) => root.render(<App workspace={workspace} />),
    (error) => root.render(<Failure title="idlewave cannot start">{messageOf(error)}</Failure>),
  );
prepareCanvas();
