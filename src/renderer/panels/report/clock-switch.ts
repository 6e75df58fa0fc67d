import type { Session } from '../../store/session';

export function setClockCorrection(session: Session, clockCorrection: boolean): void {
  session.changeView({ analysis: { ...session.store.getState().view.analysis, clockCorrection } });
}
