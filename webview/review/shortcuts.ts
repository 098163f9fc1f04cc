export const TRIAGE_SHORTCUTS = [
  ['⇧A ⇧D ⇧T', 'Route to agent, data or test'],
  ['L', 'Choose a failure label'],
  ['⇧L', 'Accept the suggested label'],
  ['⇧S', 'Ask the judge for a label'],
  ['W', 'Write a note'],
] as const;

export const REVIEW_SHORTCUTS = [
  ['↓ ↑', 'Next or previous assertion'],
  ['Y X', 'It is met, or it is not'],
  ['A O', 'Agree with the judge, or override it'],
  ['G', 'Agree with all that are left'],
  ['⇧W', 'Say why you overrode it'],
  ['U', 'Withdraw your verdict'],
  ['B', 'Blind on or off'],
  ['N P', 'Next or previous entry of the queue'],
  ['J K', 'Next or previous step'],
  ...TRIAGE_SHORTCUTS,
  ['Backspace', 'Back'],
] as const;
