import { type Edit, fileOf, mergeEdits } from '../../shared/user-data/edits';

const PREFIX = 'unsaved edit ';

interface Entry {
  /** Its key in the storage. These sort by time. */
  id: string;
  edit: Edit;
  /** What the storage holds of it, or null if the storage refused it. */
  stored: string | null;
  /** An edit that may have arrived is never merged with another, or a part of it would be made twice. */
  wasSent: boolean;
  /** While it is under way: whether it gets saved. */
  answer?: Promise<boolean>;
}

export interface OutboxSetting {
  /** Outlives the page, and is shared by the pages of one address. */
  storage: Pick<Storage, 'length' | 'key' | 'getItem' | 'setItem' | 'removeItem'> | null;
  send(edit: Edit): Promise<unknown>;
  onChange(): void;
}

/** Holds each edit until the engine has confirmed it. What one page leaves, the next one sends. */
export class Outbox {
  /** Names the folder of user data, since one address may lead to another machine tomorrow. Null if it is unknown. */
  folderId: string | null = null;
  private entries: Entry[] = [];
  private count = 0;
  /** By file. */
  private readonly failures = new Map<string, unknown>();

  constructor(private readonly setting: OutboxSetting) {}

  get waiting(): readonly { readonly edit: Edit }[] {
    return this.entries;
  }

  /** Why an edit that still waits was refused. */
  get failure(): unknown {
    return this.entries.map(({ edit }) => this.failures.get(fileOf(edit))).find(Boolean) ?? null;
  }

  get outlivesPage(): boolean {
    return this.entries.every(({ stored }) => stored !== null);
  }

  get hasLeftovers(): boolean {
    return this.leftovers().length > 0;
  }

  add(edit: Edit): void {
    this.forgetThoseSavedElsewhere();
    const last = this.entries.findLast((entry) => fileOf(entry.edit) === fileOf(edit));
    const merged = last && !last.wasSent && mergeEdits(last.edit, edit);
    if (merged) this.keep(Object.assign(last, { edit: merged }));
    else {
      const id = `${PREFIX}${Date.now()} ${String(this.count++).padStart(9, '0')} ${crypto.randomUUID()}`;
      const entry = { id, edit, stored: null, wasSent: false };
      this.entries.push(entry);
      this.keep(entry);
    }
    this.setting.onChange();
  }

  /** Takes over what other pages have left for this folder. */
  adopt(): void {
    this.forgetThoseSavedElsewhere();
    for (const { id, stored } of this.leftovers()) {
      const left: { folderId: string | null; edit: Edit } = JSON.parse(stored);
      if ((left.folderId ?? this.folderId) === this.folderId)
        this.entries.push({ id, edit: left.edit, stored, wasSent: true });
    }
    this.entries.sort((a, b) => (a.id < b.id ? -1 : 1));
    this.setting.onChange();
  }

  /** Sends each file's edits one after the other, up to the first that fails. With a `key`, only those of that trace. */
  async send(key = ''): Promise<void> {
    this.forgetThoseSavedElsewhere();
    const sendFile = async (file: string) => {
      const next = this.entries.find(({ edit }) => fileOf(edit) === file);
      if (next && (await this.answerTo(next))) await sendFile(file);
    };
    const files = new Set(this.entries.map(({ edit }) => fileOf(edit)));
    await Promise.all([...files].filter((file) => file.startsWith(key)).map(sendFile));
  }

  /** For a page that closes, and so cannot wait for answers. */
  sendAllAtOnce(): void {
    this.forgetThoseSavedElsewhere();
    for (const entry of this.entries) this.answerTo(entry);
  }

  discard(): void {
    for (const { id } of this.entries) this.setting.storage?.removeItem(id);
    this.entries = [];
    this.setting.onChange();
  }

  private leftovers(): { id: string; stored: string }[] {
    const { storage } = this.setting;
    return Array.from({ length: storage?.length ?? 0 }, (_, at) => storage?.key(at) ?? '')
      .filter((id) => id.startsWith(PREFIX) && !this.entries.some((entry) => entry.id === id))
      .map((id) => ({ id, stored: storage?.getItem(id) ?? '' }))
      .filter(({ stored }) => stored !== '');
  }

  private answerTo(entry: Entry): Promise<boolean> {
    entry.answer ??= this.sendOne(entry);
    return entry.answer;
  }

  private async sendOne(entry: Entry): Promise<boolean> {
    const { storage, send, onChange } = this.setting;
    entry.wasSent = true;
    try {
      await send(entry.edit);
      this.failures.delete(fileOf(entry.edit));
      this.entries = this.entries.filter((other) => other !== entry);
      // The page that left it may have added to it since.
      if (entry.stored === null || storage?.getItem(entry.id) === entry.stored) storage?.removeItem(entry.id);
      return true;
    } catch (error) {
      this.failures.set(fileOf(entry.edit), error);
      return false;
    } finally {
      entry.answer = undefined;
      onChange();
    }
  }

  private keep(entry: Entry): void {
    const { storage } = this.setting;
    const text = JSON.stringify({ folderId: this.folderId, edit: entry.edit });
    try {
      storage?.setItem(entry.id, text);
      entry.stored = storage && text;
    } catch {
      entry.stored = null;
    }
  }

  private forgetThoseSavedElsewhere(): void {
    const { storage, onChange } = this.setting;
    const left = this.entries.filter(({ id, stored }) => stored === null || storage?.getItem(id) === stored);
    if (left.length === this.entries.length) return;
    this.entries = left;
    onChange();
  }
}
