/** The tabs that GraphiQL opens with. */
export const EXAMPLE_QUERIES = [
  `query WhoMadeTheLatestCommits {
  commits(first: 10) {
    nodes {
      sha
      subject
      sessions(minLevel: AMBIGUOUS) {
        edges { method level confidence share evidence { summary } node { key model } }
      }
    }
  }
}`,
  `query WhatSessionsDelivered {
  sessions(first: 10, filter: { outcome: PRODUCTIVE }) {
    nodes {
      key
      model
      reward { value exclusions }
      deliverables {
        commits { nodes { sha subject } }
        droppedClaims { sha reason }
      }
    }
  }
}`,
  `query HowTheFleetIsDoing {
  vitals(days: 7) { line }
  audit { commitClaims uniqueCommits overClaimRate }
  arms { name pulls coverage mean interval { low high } }
}`,
  `query WhichModelsTouchWhichCode {
  breakdown(by: [MODEL, DIRECTORY]) { model directory sessions commits meanGrade }
}`,
];
