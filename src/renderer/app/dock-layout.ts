import type { DockviewApi, DockviewGroupPanel, SerializedDockview } from 'dockview-react';
import { clamp } from '../../shared/base/numbers';
import type { Panel } from '../panels/panel';
import type { Dock } from '../store/app-store';
import { saveWorkspace } from '../workspace/saving';
import { panels } from './panels';

const STAGE = 'timeline';

const sideWidth = () => Math.round(clamp(innerWidth * 0.22, 330, 480));
const bottomHeight = () => Math.round(clamp(innerHeight * 0.28, 210, 400));

/** Joins the panels of its place, wherever the user has moved them. */
function addPanel(api: DockviewApi, { id, title, place }: Panel, inactive = false) {
  const sibling = panels.find((other) => other.place === place && other.id !== 'selection' && api.getPanel(other.id));
  const common = { id, title, component: 'panel', minimumWidth: 200, minimumHeight: 80 };
  // The selection has a group of its own, so that it is in sight whichever panel the user works in.
  if (sibling && id !== 'selection')
    return api.addPanel({ ...common, inactive, position: { referencePanel: sibling.id } });
  if (place === 'below')
    return api.addPanel({
      ...common,
      initialHeight: bottomHeight(),
      position: { referencePanel: STAGE, direction: 'below' },
    });
  if (sibling)
    return api.addPanel({
      ...common,
      position: { referencePanel: sibling.id, direction: 'below' },
    });
  if (api.getPanel('selection'))
    return api.addPanel({ ...common, position: { referencePanel: 'selection', direction: 'above' } });
  return api.addPanel({ ...common, initialWidth: sideWidth(), position: { direction: 'right' } });
}

function layOutDefault(api: DockviewApi): void {
  api.clear();
  const stage = api.addPanel({
    id: STAGE,
    title: 'Timeline',
    component: 'stage',
    minimumWidth: 320,
    minimumHeight: 160,
  });
  stage.group.header.hidden = true;
  stage.group.locked = true;
  for (const panel of panels) if (panel.startsOpen) addPanel(api, panel, true);
  stage.api.setActive();
}

/** A saved layout may be another release's: its panels may be gone or renamed. */
function restoreLayout(api: DockviewApi, saved: unknown): boolean {
  try {
    api.fromJSON(saved as SerializedDockview);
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

function focusGroup(group: DockviewGroupPanel): void {
  group.api.setActive();
  group.element.querySelector<HTMLElement>(group.header.hidden ? 'main' : '.dv-active-tab')?.focus();
}

export function arrangeDock(api: DockviewApi, saved: unknown): Dock {
  if (!saved || !restoreLayout(api, saved)) layOutDefault(api);
  // Only a layout that the user has touched is saved, so that the others follow the default of each release.
  let isTouched = false;
  const touch = () => {
    isTouched = true;
  };
  const touchIfHandle = ({ target }: Event) =>
    target instanceof Element && target.closest('.dv-sash, .dv-tabs-and-actions-container') && touch();
  for (const type of ['pointerdown', 'keydown']) addEventListener(type, touchIfHandle, true);
  api.onDidLayoutChange(() => isTouched && !api.hasMaximizedGroup() && saveWorkspace({ layout: api.toJSON() }));

  return {
    open(id) {
      const panel = panels.find((panel) => panel.id === id);
      if (!panel) return;
      touch();
      if (api.hasMaximizedGroup() && !api.getPanel(id)?.api.isMaximized()) api.exitMaximizedGroup();
      (api.getPanel(id) ?? addPanel(api, panel)).api.setActive();
    },
    focusPanel: () => api.activeGroup && focusGroup(api.activeGroup),
    toggleMaximised(what) {
      const panel = what === 'timeline' ? api.getPanel(STAGE) : api.activePanel;
      if (api.hasMaximizedGroup()) api.exitMaximizedGroup();
      else panel?.api.maximize();
    },
    closePanel() {
      touch();
      if (api.activePanel?.id !== STAGE) api.activePanel?.api.close();
    },
    focusNextGroup(step) {
      const groups = api.groups.filter((group) => group.api.isVisible);
      const next = groups.at((groups.findIndex((group) => group.api.isActive) + step) % groups.length);
      if (next) focusGroup(next);
    },
    reset() {
      isTouched = false;
      layOutDefault(api);
      saveWorkspace({ layout: null });
    },
  };
}
