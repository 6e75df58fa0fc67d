import { causesArea } from '../panels/causes';
import { communicationArea } from '../panels/communication';
import { compareArea } from '../panels/compare';
import { detailsArea } from '../panels/details';
import { devicesArea } from '../panels/devices';
import { figuresArea } from '../panels/figures';
import { modelsArea } from '../panels/models';
import type { Area, Panel } from '../panels/panel';
import { profileArea } from '../panels/profile';
import { reportArea } from '../panels/report';
import { searchArea } from '../panels/search';
import { simulationArea } from '../panels/simulation';
import { waitsArea } from '../panels/waits';
import { wavesArea } from '../panels/waves';
import { workspaceArea } from '../panels/workspace';

/** In the order of their tabs and menu items. */
export const areas: Area[] = [
  reportArea,
  detailsArea,
  devicesArea,
  profileArea,
  communicationArea,
  waitsArea,
  causesArea,
  wavesArea,
  searchArea,
  figuresArea,
  compareArea,
  simulationArea,
  modelsArea,
  workspaceArea,
];

export const panels: Panel[] = areas.flatMap((area) => area.panels);
