const TIMELINE = 'timeline(first: 200) { nodes { sequence type actor summary hash createdAt } }';

/**
 * What a backup is read by. They ask only for what is stored, since derived wording may change,
 * and for nothing that expires.
 */
export const READINGS = {
  projects: '{ projects { id name path targetBranch } pause { since by } }',
  sessions: `{ sessions { nodes {
    id prompt status startedBy tree baseCommit landedCommit commitMessage createdAt endedAt receipt journalFaults
    planSteps { title } notes { level message author } undoes { id } checkpoints { id number kind tree }
    changeBatches { changes { type path } } comments { path line body author } screenshots { id width height }
    reviews { decision tree reviewer waived } actionRequests { name status output }
    validations { id kind check command status exitCode stdout report { tests { name status } } }
    ${TIMELINE} } } }`,
  diffs: '{ sessions { nodes { id diff { fromTree toTree patch files { path status binary } } } } }',
  runs: `{ runs { nodes {
    id goal mode status summary session { id } questions { kind text status answer answeredBy }
    plans { version outcome document steps { key tool input status output liveOutput { text } } }
    conversations { role agent turns { status prompt reply } transcript { entries { kind text input output } } }
  } } }`,
  packages: `{ workPackages { nodes {
    id title status branch requirementId reviewSession { id } ${TIMELINE}
    chunks { key status attempts definition { goal acceptance } session { id } evidence { role kind text tree } }
  } } debts { nodes { text status } } }`,
  requirements: `{ requirements { nodes {
    id source status versions { number approvedBy draft { title goal acceptance } review { verdict } }
    plans { version workPackage { id } } ${TIMELINE} } } }`,
  memories: `{ memories(filter: { sources: [EXPLICIT] }) { nodes { id text scope domain confidence } }
    searchMemories(input: { query: "cents", everywhere: true, sources: [EXPLICIT] }) { memory { text } } }`,
  people: `{ people { id name role status ${TIMELINE} } storedPermissions { tool command grantedBy } }`,
  journal: '{ verifyJournal { receipts faults } }',
};
