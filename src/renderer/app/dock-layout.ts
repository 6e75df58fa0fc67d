import type { DockviewApi, DockviewGroupPanel } from 'dockview-react';
import type { Workspace } from '../../shared/user-data/service';
import { type Dock, useApp } from '../store/app-store';
import { STAGE } from './default-layout';
import { Layouts } from './layouts';
import { panels } from './panels';

/** A panel that asks for height leaves the timeline the rest. */
const MOST_PANEL_SHARE = 0.6;

function focusGroup(group: DockviewGroupPanel): void {
  group.api.setActive();
  group.element.querySelector<HTMLElement>(group.header.hidden ? 'main' : '.dv-active-tab')?.focus();
}

export function arrangeDock(api: DockviewApi, workspace: Workspace): Dock {
  const layouts = new Layouts(api, { ...workspace });
  const touchIfHandle = ({ target }: Event) =>
    target instanceof Element && target.closest('.dv-sash, .dv-tabs-and-actions-container') && layouts.touch();
  for (const type of ['pointerdown', 'keydown']) addEventListener(type, touchIfHandle, true);
  api.onDidMaximizedGroupChange(() =>
    useApp.setState({ isStageHidden: api.hasMaximizedGroup() && !api.getPanel(STAGE)?.api.isMaximized() }),
  );

  return {
    open(id) {
      const panel = panels.find((panel) => panel.id === id);
      if (!panel) return;
      if (api.hasMaximizedGroup() && !api.getPanel(id)?.api.isMaximized()) api.exitMaximizedGroup();
      if (!api.getPanel(id)?.api.isVisible) layouts.touch();
      const opened = api.getPanel(id) ?? layouts.add(panel);
      opened.api.setActive();
      const height = Math.min(panel.height ?? 0, MOST_PANEL_SHARE * api.height);
      if (opened.group.api.height < height) opened.group.api.setSize({ height });
    },
    focusPanel: () => api.activeGroup && focusGroup(api.activeGroup),
    toggleMaximised(what) {
      const panel = what === 'timeline' ? api.getPanel(STAGE) : api.activePanel;
      if (api.hasMaximizedGroup()) api.exitMaximizedGroup();
      else panel?.api.maximize();
    },
    closePanel() {
      layouts.touch();
      if (api.activePanel?.id !== STAGE) api.activePanel?.api.close();
    },
    focusNextGroup(step) {
      const groups = api.groups.filter((group) => group.api.isVisible);
      const next = groups.at((groups.findIndex((group) => group.api.isActive) + step) % groups.length);
      if (next) focusGroup(next);
    },
    reset: () => layouts.reset(),
  };
}
