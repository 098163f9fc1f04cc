const GROUP_SIZE = 100;

/**
 * Splits a list into runs of neighbours. An item that changes its parent loses its result in the editor, so members
 * stay in the group that `groupOf` says they were in, and a group may grow to twice its first size.
 */
export function splitIntoGroups<Member, Group>(
  members: readonly Member[],
  groupOf: (member: Member) => Group | undefined,
  create: () => Group,
): Map<Group, Member[]> {
  const known = members.find(groupOf);
  const most = known ? 2 * GROUP_SIZE : GROUP_SIZE;
  const groups = new Map<Group, Member[]>();
  let current: Member[] | undefined;
  for (const member of members) {
    // New members at the very start join the group that follows.
    const former = groupOf(current ? member : (known ?? member));
    if (former && !groups.has(former)) groups.set(former, (current = []));
    else if (!current || current.length >= most) groups.set(create(), (current = []));
    current.push(member);
  }
  return groups;
}
