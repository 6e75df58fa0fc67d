import { createRoot } from 'react-dom/client';
import './styles/index.css';
import { Loading } from './ui/empty';

createRoot(document.getElementById('root') as HTMLElement).render(<Loading>Connecting to the engine…</Loading>);
