/** What the parts that are delivered into a cluster need to know about it. */
export interface ClusterFacts {
  readonly name: string;
  /** Where the Cluster object is, in the management cluster. */
  readonly namespace: string;
  readonly folderId: string;
  readonly networkId: string;
  readonly podCidr: string;
  /** Labels that match this Cluster and no other. */
  readonly selector: Readonly<Record<string, string>>;
  /** Whether the cluster is protected from a prune and from `destroy`. */
  readonly keep: boolean;
  /** The number of nodes with each pool at its smallest. Call it at synthesis, since pools are added later. */
  readonly fewestNodes: () => number;
}
