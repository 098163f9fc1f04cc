import { useLayoutEffect, useRef } from 'preact/hooks';
import { useKeys } from '../shell/use-keys';
import { Empty, Notice } from '../ui/states';
import { Tabs } from '../ui/tabs';
import { Content } from './content';
import { Conversation } from './conversation';
import { Details } from './details';
import { useInspection, type View } from './inspection';
import { useSearch } from './search';
import { Spending } from './spending';
import { Steps } from './steps/steps';

/** The steps, under a plain statement of how far they can be trusted to be all of them. */
function CoveredSteps() {
  const { coverage, coverage_note, stepCount } = useInspection().digest;
  if (stepCount === 0 && coverage === 'complete') {
    return (
      <Empty icon="circle-large" title="No steps">
        The agent called no model or tool that it recorded.
      </Empty>
    );
  }
  if (stepCount === 0) {
    return (
      <Empty icon="question" title="The trajectory is unknown">
        {coverage_note ?? 'No steps were recorded.'} That does not mean that the agent called no tools.
      </Empty>
    );
  }
  return (
    <>
      {coverage !== 'complete' && (
        <Notice tone="error">
          <strong>Some steps are missing.</strong> {coverage_note}
        </Notice>
      )}
      <Steps />
    </>
  );
}

function Log() {
  const { sought } = useSearch();
  return (
    <div class="padded">
      <Content
        title="What the agent printed"
        place={{ part: 'log' }}
        reading="data"
        sought={sought}
        scrollOn={sought}
      />
    </div>
  );
}

const VIEWS = { steps: CoveredSteps, conversation: Conversation, spending: Spending, log: Log, details: Details };

export function Trajectory() {
  const { digest, view, setView, pointed } = useInspection();
  const box = useRef<HTMLDivElement>(null);
  const tabs: { id: View; title: string; count?: number }[] = [
    { id: 'steps', title: 'Steps', count: digest.stepCount || undefined },
    { id: 'conversation', title: 'Conversation' },
    { id: 'spending', title: 'Time and cost' },
    ...(digest.logEnd ? [{ id: 'log' as const, title: 'Log' }] : []),
    { id: 'details', title: 'Details' },
  ];
  useKeys(Object.fromEntries(tabs.map(({ id }, index) => [index + 1, () => setView(id)])));
  useLayoutEffect(() => void (pointed?.step !== undefined && box.current?.scrollIntoView()), [pointed]);
  const Current = VIEWS[view];
  return (
    <div class="trajectory" ref={box}>
      <Tabs label="Views of the trace" tabs={tabs} current={view} onChange={setView}>
        <Current />
      </Tabs>
    </div>
  );
}
