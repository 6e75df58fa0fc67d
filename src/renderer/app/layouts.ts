import type { DockviewApi, SerializedDockview } from 'dockview-react';
import { z } from 'zod';
import type { Workspace } from '../../shared/user-data/service';
import type { Panel } from '../panels/panel';
import { saveWorkspace } from '../workspace/saving';
import { bottomHeight, defaultLayout, leastSizeOf, SELECTION, STAGE, sideWidth } from './default-layout';
import { hasData, type LayoutName, useLayoutChoice } from './layout-choice';
import { panels } from './panels';
import { SelectionRoom, USUAL_SELECTION_SHARE } from './selection-room';

/** What is stored beside the docking library's own keys. */
const extrasSchema = z.object({
  setAside: z.array(z.string()).catch([]),
  selectionShare: z.number().min(0).max(1).optional().catch(undefined),
});

/** Each layout is a key of the workspace file, so that two windows can change different ones. */
const keyOf = (name: LayoutName) => (name === 'own' ? 'layout' : `${name}Layout`);

const belongsTo = (panel: Panel, name: LayoutName) => name !== 'own' && panel.jobs?.includes(name) === true;

/** Shows the chosen layout, less its panels that have no data, and saves what the user makes of it. */
export class Layouts {
  private name = useLayoutChoice.getState().layout;
  private setAside = new Set<string>();
  /** Only a layout that the user has touched is saved, so that the others follow the default of each release. */
  private isTouched = false;
  private readonly selectionRoom: SelectionRoom;

  constructor(
    private readonly api: DockviewApi,
    private readonly stored: Partial<Workspace>,
  ) {
    this.selectionRoom = new SelectionRoom(api);
    this.load();
    api.onDidLayoutChange(() => this.save());
    useLayoutChoice.subscribe(({ layout }) => (layout === this.name ? this.fitToTrace() : this.switchTo(layout)));
  }

  touch(): void {
    this.isTouched = true;
  }

  /** Joins the panels of its place, wherever the user has moved them. */
  add({ id, title, place }: Panel, inactive = false) {
    const { api } = this;
    const sibling = panels.find((other) => other.place === place && other.id !== SELECTION && api.getPanel(other.id));
    const common = { id, title, component: 'panel', ...leastSizeOf(id) };
    this.setAside.delete(id);
    if (sibling && id !== SELECTION)
      return api.addPanel({ ...common, inactive, position: { referencePanel: sibling.id } });
    if (place === 'below')
      return api.addPanel({
        ...common,
        initialHeight: bottomHeight(),
        position: { referencePanel: STAGE, direction: 'below' },
      });
    if (sibling) return api.addPanel({ ...common, position: { referencePanel: sibling.id, direction: 'below' } });
    if (api.getPanel(SELECTION))
      return api.addPanel({ ...common, position: { referencePanel: SELECTION, direction: 'above' } });
    return api.addPanel({ ...common, initialWidth: sideWidth(), position: { direction: 'right' } });
  }

  reset(): void {
    this.isTouched = false;
    this.store(null);
    if (this.name === 'own') useLayoutChoice.setState({ hasOwn: false });
    else this.load();
  }

  private store(layout: object | null): void {
    this.stored[keyOf(this.name)] = layout;
    saveWorkspace({ [keyOf(this.name)]: layout });
  }

  private save(): void {
    if (this.isTouched && !this.api.hasMaximizedGroup())
      this.store({ ...this.api.toJSON(), setAside: [...this.setAside], selectionShare: this.selectionRoom.share });
  }

  /** A panel that the user has opened and is working in comes along, as What if does when its replay opens. */
  private switchTo(name: LayoutName): void {
    const { api } = this;
    const active = panels.find(({ id }) => id === api.activePanel?.id);
    const companion = active && !belongsTo(active, this.name) && this.name !== 'own' && hasData(active) ? active : null;
    const showsOnlyTimeline = api.getPanel(STAGE)?.api.isMaximized();
    this.save();
    this.name = name;
    this.load();
    if (companion) (api.getPanel(companion.id) ?? this.add(companion)).api.setActive();
    if (showsOnlyTimeline) api.getPanel(STAGE)?.api.maximize();
  }

  private load(): void {
    const { api, name } = this;
    const stored = this.stored[keyOf(name)];
    this.isTouched = false;
    if (api.hasMaximizedGroup()) api.exitMaximizedGroup();
    if (stored && this.restore(stored)) {
      const { setAside, selectionShare } = extrasSchema.parse(stored);
      this.setAside = new Set(setAside);
      this.fitToTrace();
      this.selectionRoom.adopt(selectionShare);
      return;
    }
    const job = name === 'own' ? 'diagnose' : name;
    const members = panels.filter((panel) => belongsTo(panel, job));
    this.setAside = new Set(members.filter((panel) => !hasData(panel)).map(({ id }) => id));
    this.restore(defaultLayout(job, members.filter(hasData), api.width, api.height));
    this.selectionRoom.adopt(USUAL_SELECTION_SHARE);
  }

  /** A saved layout may be another release's: its panels may be gone or renamed. */
  private restore(layout: unknown): boolean {
    const { api } = this;
    try {
      api.fromJSON(layout as SerializedDockview, { reuseExistingPanels: true });
    } catch {
      return false;
    }
    for (const shown of api.panels) {
      const panel = panels.find(({ id }) => id === shown.id);
      if (panel) shown.api.setTitle(panel.title);
      else if (shown.id !== STAGE) api.removePanel(shown);
    }
    return api.getPanel(STAGE) !== undefined;
  }

  /** Panels that the user has added stay, with or without data. */
  private fitToTrace(): void {
    const { api } = this;
    for (const panel of panels.filter(({ id }) => this.setAside.has(id) && !api.getPanel(id)).filter(hasData))
      this.add(panel, true);
    for (const panel of panels.filter((panel) => belongsTo(panel, this.name) && !hasData(panel))) {
      const shown = api.getPanel(panel.id);
      if (!shown) continue;
      this.setAside.add(panel.id);
      api.removePanel(shown);
    }
  }
}
