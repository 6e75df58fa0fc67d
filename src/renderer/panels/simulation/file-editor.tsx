import { useState } from 'react';
import type { TextFile } from '../../../shared/text/decode-text';
import { attempt, host } from '../../store/app-store';
import { Button } from '../../ui/controls';

interface FileEditorProps {
  label: string;
  file: TextFile;
  /** Gets the file when the user leaves the text. A fault in it is shown when it is simulated. */
  onChange(file: TextFile): void;
}

/** A skeleton file or a machine file, to edit in place and to save. */
export function FileEditor({ label, file, onChange }: FileEditorProps) {
  const [text, setText] = useState(file.text);
  return (
    <div className="file-editor">
      <textarea
        aria-label={label}
        spellCheck={false}
        wrap="off"
        rows={Math.min(14, text.split('\n').length)}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onBlur={() => text !== file.text && onChange({ ...file, text })}
      />
      <Button onClick={() => attempt(() => host.saveFile(file.name, new Blob([text], { type: 'application/yaml' })))}>
        Save {file.name}…
      </Button>
    </div>
  );
}
