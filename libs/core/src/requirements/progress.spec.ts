import { requirementProgress } from './progress';

function planned(status, state, ...outcomes) {
  const chunks = outcomes.map((outcome, index) => ({ outcome, criteria: [['Header', 'Quotes'][index]] }));
  return { workPackage: { id: 'id', status }, delivery: { state, branch: 'main' }, chunks };
}

const undone = planned('COMPLETED', 'UNDONE', 'UNDONE', 'UNDONE');

it.each([
  ['DRAFTED', [planned('DRAFT', 'NOT_LANDED', 'PENDING', 'PENDING')]],
  ['UNDER_WAY', [undone, planned('IN_REVIEW', 'NOT_LANDED', 'DELIVERED', 'DELIVERED')]],
  ['GIVEN_UP', [planned('CANCELLED', 'NOT_LANDED', 'DELIVERED', 'DELIVERED')]],
  ['DELIVERED', [undone, planned('COMPLETED', 'ON_BRANCH', 'DELIVERED', 'DELIVERED')]],
  ['PARTLY_DELIVERED', [planned('COMPLETED', 'ON_BRANCH', 'DELIVERED', 'LEFT_OUT')]],
  ['UNDONE', [undone]],
])('is %s as its packages stand', (progress, packages) => {
  expect(requirementProgress(['Header', 'Quotes'], packages)).toMatchObject({ progress });
});
