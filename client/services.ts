import type { SavedJudge } from './judge/saved';
import type { Panel } from './panel/panel';
import type { Projects } from './projects';
import type { Runner } from './runner/runner';
import type { TestExplorer } from './testing/explorer';

/** What commands work with. */
export interface Services {
  projects: Projects;
  runner: Runner;
  explorer: TestExplorer;
  panel: Panel;
  judge: SavedJudge;
}
