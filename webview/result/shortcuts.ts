import { TRIAGE_SHORTCUTS } from '../review/shortcuts';

export const RESULT_SHORTCUTS = [
  ['J K', 'Next or previous step'],
  ['← →', 'Fold or unfold a step in the tree'],
  ['E', 'Next step with a problem'],
  ['/', 'Search the steps'],
  ['N P', 'Next or previous failure in the run'],
  ['] [', 'Next or previous attempt'],
  ['M', 'Next matrix entry'],
  ['1 2 3 4 5', 'Switch between the tabs'],
  ['D', 'Diff with the last pass'],
  ['O', "Open the case's YAML"],
  ['R', 'Review the judge'],
  ...TRIAGE_SHORTCUTS,
  ['C', 'Make a case of an imported trace'],
  ['Backspace', 'Back'],
] as const;
