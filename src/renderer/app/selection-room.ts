import type { DockviewApi } from 'dockview-react';
import { activeSession, useApp } from '../store/app-store';
import { SELECTION, STAGE } from './default-layout';

export const USUAL_SELECTION_SHARE = 0.5;

/** While nothing is selected, the Selection panel gives its height to the panels in its column. */
export class SelectionRoom {
  private isFolded = false;
  private resizing?: { dispose(): void };
  private unfoldedShare = USUAL_SELECTION_SHARE;

  constructor(private readonly api: DockviewApi) {
    let unsubscribe: (() => void) | undefined;
    const follow = () => {
      unsubscribe?.();
      unsubscribe = activeSession()?.store.subscribe(
        (now, before) => !now.selection !== !before.selection && this.fit(),
      );
      this.fit();
    };
    useApp.subscribe((now, before) => activeSession(now) !== activeSession(before) && follow());
    api.onDidLayoutChange(() => this.fit());
    follow();
  }

  /** Of the dock's height, when it is not folded. */
  get share(): number {
    const group = this.groupInColumn();
    return group && !this.isFolded ? group.height / this.api.height : this.unfoldedShare;
  }

  /** For a layout that has just been loaded. Without a `share`, the height that it has is the user's. */
  adopt(share?: number): void {
    this.isFolded = share !== undefined;
    this.unfoldedShare = share ?? USUAL_SELECTION_SHARE;
    this.fit(true);
  }

  /** Only where its height moves nothing but other panels: the timeline must not jump under a click. */
  private groupInColumn() {
    const [group, stage] = [SELECTION, STAGE].map((id) => this.api.getPanel(id)?.group);
    if (!group || !stage || this.api.hasMaximizedGroup() || group.height >= this.api.height) return null;
    const [own, timeline] = [group, stage].map(({ element }) => element.getBoundingClientRect());
    const isBeside = own.left >= timeline.right - 1 || own.right <= timeline.left + 1;
    const hasNeighbour = this.api.groups.some(({ element }) => {
      const { left, right } = element.getBoundingClientRect();
      return element !== group.element && left === own.left && right === own.right;
    });
    return isBeside && hasNeighbour ? group : null;
  }

  private fit(isNew = false): void {
    const group = this.groupInColumn();
    const folds = group?.activePanel?.id === SELECTION && !activeSession()?.store.getState().selection;
    if (!group || (folds === this.isFolded && !isNew)) return;
    this.unfoldedShare = this.share;
    this.isFolded = folds;
    this.resizing?.dispose();
    const dockHeight = this.api.height;
    group.api.setSize({ height: folds ? group.minimumHeight : Math.round(this.unfoldedShare * dockHeight) });
    // A window that grows would give a share of that to the folded panel.
    if (folds)
      this.resizing = group.api.onDidDimensionsChange(() =>
        queueMicrotask(() => this.api.height !== dockHeight && this.fit(true)),
      );
  }
}
