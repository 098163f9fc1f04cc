import type { ProductionPage as Figures } from '../../core/insight/production/page';
import { plural } from '../../core/util/format';
import { DrillScope } from '../overview/drill';
import { Caveats } from '../overview/notes';
import { formatRun } from '../overview/run-name';
import { useQuery } from '../shell/use-query';
import { Link } from '../ui/controls';
import { Page, Section } from '../ui/page';
import { Loaded } from '../ui/states';
import { GradeImport } from './actions';
import { ConversationList } from './conversation-list';
import { DriftSection } from './drift';
import { Completion, Signals, ToolErrors } from './rates';

export function ProductionPage({ run }: { run: string }) {
  const query = useQuery('production', { run });
  const figures = query.value;
  return (
    <Page title="Production" facts={figures && <Facts figures={figures} />} actions={<GradeImport run={run} />}>
      <Loaded query={query}>
        {(value) => (
          <DrillScope run={run}>
            <Caveats caveats={value.caveats} />
            <div class="ov-columns">
              <div>
                <Completion figures={value} />
                <Signals figures={value} />
              </div>
              <div>
                <ToolErrors figures={value} />
                <DriftSection figures={value} />
              </div>
            </div>
            <Section title="Most worth a look">
              <ConversationList run={run} />
            </Section>
          </DrillScope>
        )}
      </Loaded>
    </Page>
  );
}

function Facts({ figures: { run, title, conversations, gradedBy } }: { figures: Figures }) {
  return (
    <>
      <Link title="Open the run's overview" to={{ page: 'overview', run: run.id }}>
        {title}, {formatRun(run)}
      </Link>
      <span>{plural(conversations, 'conversation')}</span>
      <span>{gradedBy === null ? 'not graded' : `graded by ${gradedBy}`}</span>
    </>
  );
}
