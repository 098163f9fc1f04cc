import type { ComponentChildren } from 'preact';
import type { TraceRef } from '../protocol/routes';
import type { Digest } from './data/digest';
import type { Heading } from './data/heading';
import { InspectionContext, useNewInspection } from './inspection';
import { Trajectory } from './trajectory';

interface InspectorProps {
  of: TraceRef;
  heading: Heading;
  digest: Digest;
  /** The step to open on. */
  step?: number;
  /** What is said of the attempt, beside its trajectory. */
  children: ComponentChildren;
}

export function Inspector({ of, heading, digest, step, children }: InspectorProps) {
  return (
    <InspectionContext.Provider value={useNewInspection(of, heading, digest, step)}>
      <div class="inspector">
        <div class="summary">{children}</div>
        <Trajectory />
      </div>
    </InspectionContext.Provider>
  );
}
