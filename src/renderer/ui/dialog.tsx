import { X } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { showDialog } from '../store/app-store';
import { IconButton } from './controls';

interface DialogProps {
  title: string;
  /** A `picker` is a search box over a list, without a heading. */
  kind?: 'plain' | 'picker' | 'wide';
  onClose?(): void;
  children: ReactNode;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, kind = 'plain', onClose = () => showDialog(null), children }: DialogProps) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector('input')?.focus();
    // Closing it before it is removed gives the focus back.
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      className={`dialog ${kind}`}
      aria-label={title}
      onCancel={onClose}
      onPointerDown={({ target }) => target === ref.current && onClose()}
    >
      <div className="fill">
        {kind !== 'picker' && (
          <header>
            <h2>{title}</h2>
            <IconButton icon={X} label="Close" onClick={onClose} />
          </header>
        )}
        {children}
      </div>
    </dialog>
  );
}
