import { causesArea } from './causes';
import { communicationArea } from './communication';
import { compareArea } from './compare';
import { detailsArea } from './details';
import { figuresArea } from './figures';
import { modelsArea } from './models';
import type { Area, Panel } from './panel';
import { profileArea } from './profile';
import { reportArea } from './report';
import { searchArea } from './search';
import { simulationArea } from './simulation';
import { waitsArea } from './waits';
import { wavesArea } from './waves';
import { workspaceArea } from './workspace';

/** In the order of their tabs and menu items. */
export const areas: Area[] = [
  reportArea,
  detailsArea,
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
