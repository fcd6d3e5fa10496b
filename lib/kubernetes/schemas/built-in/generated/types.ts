// Generated, do not edit. Run `npm run schemas` to regenerate. ../notation.ts describes the notation.

export const TYPES: Readonly<Record<string, string>> = {
  'AWSElasticBlockStoreVolumeSource': `
    fsType:text partition:int32 readOnly:flag volumeID:text`,
  'Affinity': `
    nodeAffinity:NodeAffinity podAffinity:PodAffinity podAntiAffinity:PodAntiAffinity`,
  'AppArmorProfile': `
    localhostProfile:text type:(Localhost|RuntimeDefault|Unconfined)`,
  'AttachedVolume': `
    devicePath:text name:text`,
  'AzureDiskVolumeSource': `
    cachingMode:(None|ReadOnly|ReadWrite) diskName:text diskURI:text fsType:text kind:(Dedicated|Managed|Shared)
    readOnly:flag`,
  'AzureFilePersistentVolumeSource': `
    readOnly:flag secretName:text secretNamespace:text shareName:text`,
  'AzureFileVolumeSource': `
    readOnly:flag secretName:text shareName:text`,
  'Binding': `
    apiVersion:text kind:text metadata:ObjectMeta target:ObjectReference`,
  'CSIPersistentVolumeSource': `
    controllerExpandSecretRef:SecretReference controllerPublishSecretRef:SecretReference driver:text fsType:text
    nodeExpandSecretRef:SecretReference nodePublishSecretRef:SecretReference nodeStageSecretRef:SecretReference
    readOnly:flag volumeAttributes:{text} volumeHandle:text`,
  'CSIVolumeSource': `
    driver:text fsType:text nodePublishSecretRef:LocalObjectReference readOnly:flag volumeAttributes:{text}`,
  'Capabilities': `
    add:[text] drop:[text]`,
  'CephFSPersistentVolumeSource': `
    monitors:[text] path:text readOnly:flag secretFile:text secretRef:SecretReference user:text`,
  'CephFSVolumeSource': `
    monitors:[text] path:text readOnly:flag secretFile:text secretRef:LocalObjectReference user:text`,
  'CinderPersistentVolumeSource': `
    fsType:text readOnly:flag secretRef:SecretReference volumeID:text`,
  'CinderVolumeSource': `
    fsType:text readOnly:flag secretRef:LocalObjectReference volumeID:text`,
  'ClaimSource': `
    resourceClaimName:text resourceClaimTemplateName:text`,
  'ClientIPConfig': `
    timeoutSeconds:int32`,
  'ClusterTrustBundleProjection': `
    labelSelector:LabelSelector name:text optional:flag path:text signerName:text`,
  'Condition': `
    lastTransitionTime:time message:text observedGeneration:int64 reason:text status:text type:text`,
  'ConfigMap': `
    apiVersion:text binaryData:{base64} data:{text} immutable:flag kind:text metadata:ObjectMeta`,
  'ConfigMapEnvSource': `
    name:text optional:flag`,
  'ConfigMapKeySelector': `
    key:text name:text optional:flag`,
  'ConfigMapNodeConfigSource': `
    kubeletConfigKey:text name:text namespace:text resourceVersion:text uid:text`,
  'ConfigMapProjection': `
    items:[KeyToPath] name:text optional:flag`,
  'ConfigMapVolumeSource': `
    defaultMode:int32 items:[KeyToPath] name:text optional:flag`,
  'Container': `
    args:[text] command:[text] env:[EnvVar] envFrom:[EnvFromSource] image:text
    imagePullPolicy:(Always|IfNotPresent|Never) lifecycle:Lifecycle livenessProbe:Probe name:text
    ports:[ContainerPort] readinessProbe:Probe resizePolicy:[ContainerResizePolicy] resources:ResourceRequirements
    restartPolicy:text restartPolicyRules:[ContainerRestartRule]@34- securityContext:SecurityContext
    startupProbe:Probe stdin:flag stdinOnce:flag terminationMessagePath:text
    terminationMessagePolicy:(FallbackToLogsOnError|File) tty:flag volumeDevices:[VolumeDevice]
    volumeMounts:[VolumeMount] workingDir:text`,
  'ContainerExtendedResourceRequest': `
    containerName:text requestName:text resourceName:text`,
  'ContainerImage': `
    names:[text] sizeBytes:int64`,
  'ContainerPort': `
    containerPort:int32 hostIP:text hostPort:int32 name:text protocol:(SCTP|TCP|UDP)`,
  'ContainerResizePolicy': `
    resourceName:text restartPolicy:text`,
  'ContainerRestartRule': `
    action:text exitCodes:ContainerRestartRuleOnExitCodes`,
  'ContainerRestartRuleOnExitCodes': `
    operator:text values:[int32]`,
  'ContainerState': `
    running:ContainerStateRunning terminated:ContainerStateTerminated waiting:ContainerStateWaiting`,
  'ContainerStateRunning': `
    startedAt:time`,
  'ContainerStateTerminated': `
    containerID:text exitCode:int32 finishedAt:time message:text reason:text signal:int32 startedAt:time`,
  'ContainerStateWaiting': `
    message:text reason:text`,
  'ContainerStatus': `
    allocatedResources:{quantity} allocatedResourcesStatus:[ResourceStatus]@31- containerID:text image:text
    imageID:text lastState:ContainerState name:text ready:flag resources:ResourceRequirements restartCount:int32
    started:flag state:ContainerState
    stopSignal:(SIGABRT|SIGALRM|SIGBUS|SIGCHLD|SIGCLD|SIGCONT|SIGFPE|SIGHUP|SIGILL|SIGINT|SIGIO|SIGIOT|SIGKILL|SIGPIPE|SIGPOLL|SIGPROF|SIGPWR|SIGQUIT|SIGRTMAX|SIGRTMAX-1|SIGRTMAX-10|SIGRTMAX-11|SIGRTMAX-12|SIGRTMAX-13|SIGRTMAX-14|SIGRTMAX-2|SIGRTMAX-3|SIGRTMAX-4|SIGRTMAX-5|SIGRTMAX-6|SIGRTMAX-7|SIGRTMAX-8|SIGRTMAX-9|SIGRTMIN|SIGRTMIN+1|SIGRTMIN+10|SIGRTMIN+11|SIGRTMIN+12|SIGRTMIN+13|SIGRTMIN+14|SIGRTMIN+15|SIGRTMIN+2|SIGRTMIN+3|SIGRTMIN+4|SIGRTMIN+5|SIGRTMIN+6|SIGRTMIN+7|SIGRTMIN+8|SIGRTMIN+9|SIGSEGV|SIGSTKFLT|SIGSTOP|SIGSYS|SIGTERM|SIGTRAP|SIGTSTP|SIGTTIN|SIGTTOU|SIGURG|SIGUSR1|SIGUSR2|SIGVTALRM|SIGWINCH|SIGXCPU|SIGXFSZ)@33-
    user:ContainerUser@31- volumeMounts:[VolumeMountStatus]@30-`,
  'ContainerUser': `
    linux:LinuxContainerUser`,
  'DaemonEndpoint': `
    Port:int32`,
  'DownwardAPIProjection': `
    items:[DownwardAPIVolumeFile]`,
  'DownwardAPIVolumeFile': `
    fieldRef:ObjectFieldSelector mode:int32 path:text resourceFieldRef:ResourceFieldSelector`,
  'DownwardAPIVolumeSource': `
    defaultMode:int32 items:[DownwardAPIVolumeFile]`,
  'EmptyDirVolumeSource': `
    medium:text sizeLimit:quantity`,
  'EndpointAddress': `
    hostname:text ip:text nodeName:text targetRef:ObjectReference`,
  'EndpointPort': `
    appProtocol:text name:text port:int32 protocol:(SCTP|TCP|UDP)`,
  'EndpointSubset': `
    addresses:[EndpointAddress] notReadyAddresses:[EndpointAddress] ports:[EndpointPort]`,
  'Endpoints': `
    apiVersion:text kind:text metadata:ObjectMeta subsets:[EndpointSubset]`,
  'EnvFromSource': `
    configMapRef:ConfigMapEnvSource prefix:text secretRef:SecretEnvSource`,
  'EnvVar': `
    name:text value:text valueFrom:EnvVarSource`,
  'EnvVarSource': `
    configMapKeyRef:ConfigMapKeySelector fieldRef:ObjectFieldSelector fileKeyRef:FileKeySelector@34-
    resourceFieldRef:ResourceFieldSelector secretKeyRef:SecretKeySelector`,
  'EphemeralContainer': `
    args:[text] command:[text] env:[EnvVar] envFrom:[EnvFromSource] image:text
    imagePullPolicy:(Always|IfNotPresent|Never) lifecycle:Lifecycle livenessProbe:Probe name:text
    ports:[ContainerPort] readinessProbe:Probe resizePolicy:[ContainerResizePolicy] resources:ResourceRequirements
    restartPolicy:text restartPolicyRules:[ContainerRestartRule]@34- securityContext:SecurityContext
    startupProbe:Probe stdin:flag stdinOnce:flag targetContainerName:text terminationMessagePath:text
    terminationMessagePolicy:(FallbackToLogsOnError|File) tty:flag volumeDevices:[VolumeDevice]
    volumeMounts:[VolumeMount] workingDir:text`,
  'EphemeralVolumeSource': `
    volumeClaimTemplate:PersistentVolumeClaimTemplate`,
  'Event': `
    action:text apiVersion:text count:int32 eventTime:time firstTimestamp:time involvedObject:ObjectReference
    kind:text lastTimestamp:time message:text metadata:ObjectMeta reason:text related:ObjectReference
    reportingComponent:text reportingInstance:text series:EventSeries source:EventSource type:text`,
  'EventSeries': `
    count:int32 lastObservedTime:time`,
  'EventSource': `
    component:text host:text`,
  'ExecAction': `
    command:[text]`,
  'FCVolumeSource': `
    fsType:text lun:int32 readOnly:flag targetWWNs:[text] wwids:[text]`,
  'FieldSelectorRequirement': `
    key:text operator:text values:[text]`,
  'FileKeySelector': `
    key:text optional:flag path:text volumeName:text`,
  'FlexPersistentVolumeSource': `
    driver:text fsType:text options:{text} readOnly:flag secretRef:SecretReference`,
  'FlexVolumeSource': `
    driver:text fsType:text options:{text} readOnly:flag secretRef:LocalObjectReference`,
  'FlockerVolumeSource': `
    datasetName:text datasetUUID:text`,
  'GCEPersistentDiskVolumeSource': `
    fsType:text partition:int32 pdName:text readOnly:flag`,
  'GRPCAction': `
    port:int32 service:text`,
  'GitRepoVolumeSource': `
    directory:text repository:text revision:text`,
  'GlusterfsPersistentVolumeSource': `
    endpoints:text endpointsNamespace:text path:text readOnly:flag`,
  'GlusterfsVolumeSource': `
    endpoints:text path:text readOnly:flag`,
  'HTTPGetAction': `
    host:text httpHeaders:[HTTPHeader] path:text port:intOrText scheme:(HTTP|HTTPS)`,
  'HTTPHeader': `
    name:text value:text`,
  'HostAlias': `
    hostnames:[text] ip:text`,
  'HostIP': `
    ip:text`,
  'HostPathVolumeSource': `
    path:text type:(BlockDevice|CharDevice|Directory|DirectoryOrCreate|File|FileOrCreate|Socket)`,
  'ISCSIPersistentVolumeSource': `
    chapAuthDiscovery:flag chapAuthSession:flag fsType:text initiatorName:text iqn:text iscsiInterface:text lun:int32
    portals:[text] readOnly:flag secretRef:SecretReference targetPortal:text`,
  'ISCSIVolumeSource': `
    chapAuthDiscovery:flag chapAuthSession:flag fsType:text initiatorName:text iqn:text iscsiInterface:text lun:int32
    portals:[text] readOnly:flag secretRef:LocalObjectReference targetPortal:text`,
  'ImageVolumeSource': `
    pullPolicy:(Always|IfNotPresent|Never) reference:text`,
  'KeyToPath': `
    key:text mode:int32 path:text`,
  'LabelSelector': `
    matchExpressions:[LabelSelectorRequirement] matchLabels:{text}`,
  'LabelSelectorRequirement': `
    key:text operator:text values:[text]`,
  'Lifecycle': `
    postStart:LifecycleHandler preStop:LifecycleHandler
    stopSignal:(SIGABRT|SIGALRM|SIGBUS|SIGCHLD|SIGCLD|SIGCONT|SIGFPE|SIGHUP|SIGILL|SIGINT|SIGIO|SIGIOT|SIGKILL|SIGPIPE|SIGPOLL|SIGPROF|SIGPWR|SIGQUIT|SIGRTMAX|SIGRTMAX-1|SIGRTMAX-10|SIGRTMAX-11|SIGRTMAX-12|SIGRTMAX-13|SIGRTMAX-14|SIGRTMAX-2|SIGRTMAX-3|SIGRTMAX-4|SIGRTMAX-5|SIGRTMAX-6|SIGRTMAX-7|SIGRTMAX-8|SIGRTMAX-9|SIGRTMIN|SIGRTMIN+1|SIGRTMIN+10|SIGRTMIN+11|SIGRTMIN+12|SIGRTMIN+13|SIGRTMIN+14|SIGRTMIN+15|SIGRTMIN+2|SIGRTMIN+3|SIGRTMIN+4|SIGRTMIN+5|SIGRTMIN+6|SIGRTMIN+7|SIGRTMIN+8|SIGRTMIN+9|SIGSEGV|SIGSTKFLT|SIGSTOP|SIGSYS|SIGTERM|SIGTRAP|SIGTSTP|SIGTTIN|SIGTTOU|SIGURG|SIGUSR1|SIGUSR2|SIGVTALRM|SIGWINCH|SIGXCPU|SIGXFSZ)@33-`,
  'LifecycleHandler': `
    exec:ExecAction httpGet:HTTPGetAction sleep:SleepAction@29- tcpSocket:TCPSocketAction`,
  'LimitRange': `
    apiVersion:text kind:text metadata:ObjectMeta spec:LimitRangeSpec`,
  'LimitRangeItem': `
    default:{quantity} defaultRequest:{quantity} max:{quantity} maxLimitRequestRatio:{quantity} min:{quantity}
    type:text`,
  'LimitRangeSpec': `
    limits:[LimitRangeItem]`,
  'LinuxContainerUser': `
    gid:int64 supplementalGroups:[int64] uid:int64`,
  'LoadBalancerIngress': `
    hostname:text ip:text ipMode:text ports:[PortStatus]`,
  'LoadBalancerStatus': `
    ingress:[LoadBalancerIngress]`,
  'LocalObjectReference': `
    name:text`,
  'LocalVolumeSource': `
    fsType:text path:text`,
  'ManagedFieldsEntry': `
    apiVersion:text fieldsType:text fieldsV1:any manager:text operation:text subresource:text time:time`,
  'ModifyVolumeStatus': `
    status:(InProgress|Infeasible|Pending) targetVolumeAttributesClassName:text`,
  'NFSVolumeSource': `
    path:text readOnly:flag server:text`,
  'Namespace': `
    apiVersion:text kind:text metadata:ObjectMeta spec:NamespaceSpec status:NamespaceStatus`,
  'NamespaceCondition': `
    lastTransitionTime:time message:text reason:text status:text type:text`,
  'NamespaceSpec': `
    finalizers:[text]`,
  'NamespaceStatus': `
    conditions:[NamespaceCondition] phase:(Active|Terminating)`,
  'Node': `
    apiVersion:text kind:text metadata:ObjectMeta spec:NodeSpec status:NodeStatus`,
  'NodeAddress': `
    address:text type:text`,
  'NodeAffinity': `
    preferredDuringSchedulingIgnoredDuringExecution:[PreferredSchedulingTerm]
    requiredDuringSchedulingIgnoredDuringExecution:NodeSelector`,
  'NodeCondition': `
    lastHeartbeatTime:time lastTransitionTime:time message:text reason:text status:text type:text`,
  'NodeConfigSource': `
    configMap:ConfigMapNodeConfigSource`,
  'NodeConfigStatus': `
    active:NodeConfigSource assigned:NodeConfigSource error:text lastKnownGood:NodeConfigSource`,
  'NodeDaemonEndpoints': `
    kubeletEndpoint:DaemonEndpoint`,
  'NodeFeatures': `
    supplementalGroupsPolicy:flag`,
  'NodeRuntimeHandler': `
    features:NodeRuntimeHandlerFeatures name:text`,
  'NodeRuntimeHandlerFeatures': `
    recursiveReadOnlyMounts:flag userNamespaces:flag@31-`,
  'NodeSelector': `
    nodeSelectorTerms:[NodeSelectorTerm]`,
  'NodeSelectorRequirement': `
    key:text operator:(DoesNotExist|Exists|Gt|In|Lt|NotIn) values:[text]`,
  'NodeSelectorTerm': `
    matchExpressions:[NodeSelectorRequirement] matchFields:[NodeSelectorRequirement]`,
  'NodeSpec': `
    configSource:NodeConfigSource externalID:text podCIDR:text podCIDRs:[text] providerID:text taints:[Taint]
    unschedulable:flag`,
  'NodeStatus': `
    addresses:[NodeAddress] allocatable:{quantity} capacity:{quantity} conditions:[NodeCondition]
    config:NodeConfigStatus daemonEndpoints:NodeDaemonEndpoints features:NodeFeatures@31- images:[ContainerImage]
    nodeInfo:NodeSystemInfo phase:(Pending|Running|Terminated) runtimeHandlers:[NodeRuntimeHandler]@30-
    volumesAttached:[AttachedVolume] volumesInUse:[text]`,
  'NodeSwapStatus': `
    capacity:int64`,
  'NodeSystemInfo': `
    architecture:text bootID:text containerRuntimeVersion:text kernelVersion:text kubeProxyVersion:text
    kubeletVersion:text machineID:text operatingSystem:text osImage:text swap:NodeSwapStatus@33- systemUUID:text`,
  'ObjectFieldSelector': `
    apiVersion:text fieldPath:text`,
  'ObjectMeta': `
    annotations:{text} creationTimestamp:time deletionGracePeriodSeconds:int64 deletionTimestamp:time
    finalizers:[text] generateName:text generation:int64 labels:{text} managedFields:[ManagedFieldsEntry] name:text
    namespace:text ownerReferences:[OwnerReference] resourceVersion:text selfLink:text uid:text`,
  'ObjectReference': `
    apiVersion:text fieldPath:text kind:text name:text namespace:text resourceVersion:text uid:text`,
  'OwnerReference': `
    apiVersion:text blockOwnerDeletion:flag controller:flag kind:text name:text uid:text`,
  'PersistentVolume': `
    apiVersion:text kind:text metadata:ObjectMeta spec:PersistentVolumeSpec status:PersistentVolumeStatus`,
  'PersistentVolumeClaim': `
    apiVersion:text kind:text metadata:ObjectMeta spec:PersistentVolumeClaimSpec status:PersistentVolumeClaimStatus`,
  'PersistentVolumeClaimCondition': `
    lastProbeTime:time lastTransitionTime:time message:text reason:text status:text type:text`,
  'PersistentVolumeClaimSpec': `
    accessModes:[(ReadOnlyMany|ReadWriteMany|ReadWriteOnce|ReadWriteOncePod)] dataSource:TypedLocalObjectReference
    dataSourceRef:TypedObjectReference resources:VolumeResourceRequirements selector:LabelSelector
    storageClassName:text volumeAttributesClassName:text@29- volumeMode:(Block|Filesystem) volumeName:text`,
  'PersistentVolumeClaimStatus': `
    accessModes:[(ReadOnlyMany|ReadWriteMany|ReadWriteOnce|ReadWriteOncePod)]
    allocatedResourceStatuses:{(ControllerResizeFailed|ControllerResizeInProgress|ControllerResizeInfeasible|NodeResizeFailed|NodeResizeInProgress|NodeResizeInfeasible|NodeResizePending)}
    allocatedResources:{quantity} capacity:{quantity} conditions:[PersistentVolumeClaimCondition]
    currentVolumeAttributesClassName:text modifyVolumeStatus:ModifyVolumeStatus phase:(Bound|Lost|Pending)`,
  'PersistentVolumeClaimTemplate': `
    metadata:ObjectMeta spec:PersistentVolumeClaimSpec`,
  'PersistentVolumeClaimVolumeSource': `
    claimName:text readOnly:flag`,
  'PersistentVolumeSpec': `
    accessModes:[(ReadOnlyMany|ReadWriteMany|ReadWriteOnce|ReadWriteOncePod)]
    awsElasticBlockStore:AWSElasticBlockStoreVolumeSource azureDisk:AzureDiskVolumeSource
    azureFile:AzureFilePersistentVolumeSource capacity:{quantity} cephfs:CephFSPersistentVolumeSource
    cinder:CinderPersistentVolumeSource claimRef:ObjectReference csi:CSIPersistentVolumeSource fc:FCVolumeSource
    flexVolume:FlexPersistentVolumeSource flocker:FlockerVolumeSource gcePersistentDisk:GCEPersistentDiskVolumeSource
    glusterfs:GlusterfsPersistentVolumeSource hostPath:HostPathVolumeSource iscsi:ISCSIPersistentVolumeSource
    local:LocalVolumeSource mountOptions:[text] nfs:NFSVolumeSource nodeAffinity:VolumeNodeAffinity
    persistentVolumeReclaimPolicy:(Delete|Recycle|Retain) photonPersistentDisk:PhotonPersistentDiskVolumeSource
    portworxVolume:PortworxVolumeSource quobyte:QuobyteVolumeSource rbd:RBDPersistentVolumeSource
    scaleIO:ScaleIOPersistentVolumeSource storageClassName:text storageos:StorageOSPersistentVolumeSource
    volumeAttributesClassName:text@29- volumeMode:(Block|Filesystem) vsphereVolume:VsphereVirtualDiskVolumeSource`,
  'PersistentVolumeStatus': `
    lastPhaseTransitionTime:time message:text phase:(Available|Bound|Failed|Pending|Released) reason:text`,
  'PhotonPersistentDiskVolumeSource': `
    fsType:text pdID:text`,
  'Pod': `
    apiVersion:text kind:text metadata:ObjectMeta spec:PodSpec status:PodStatus`,
  'PodAffinity': `
    preferredDuringSchedulingIgnoredDuringExecution:[WeightedPodAffinityTerm]
    requiredDuringSchedulingIgnoredDuringExecution:[PodAffinityTerm]`,
  'PodAffinityTerm': `
    labelSelector:LabelSelector matchLabelKeys:[text]@29- mismatchLabelKeys:[text]@29- namespaceSelector:LabelSelector
    namespaces:[text] topologyKey:text`,
  'PodAntiAffinity': `
    preferredDuringSchedulingIgnoredDuringExecution:[WeightedPodAffinityTerm]
    requiredDuringSchedulingIgnoredDuringExecution:[PodAffinityTerm]`,
  'PodCertificateProjection': `
    certificateChainPath:text credentialBundlePath:text keyPath:text keyType:text maxExpirationSeconds:int32
    signerName:text`,
  'PodCondition': `
    lastProbeTime:time lastTransitionTime:time message:text observedGeneration:int64@33- reason:text status:text
    type:text`,
  'PodDNSConfig': `
    nameservers:[text] options:[PodDNSConfigOption] searches:[text]`,
  'PodDNSConfigOption': `
    name:text value:text`,
  'PodExtendedResourceClaimStatus': `
    requestMappings:[ContainerExtendedResourceRequest] resourceClaimName:text`,
  'PodIP': `
    ip:text`,
  'PodOS': `
    name:text`,
  'PodReadinessGate': `
    conditionType:text`,
  'PodResourceClaim': `
    name:text resourceClaimName:text@31- resourceClaimTemplateName:text@31- source:ClaimSource@-30`,
  'PodResourceClaimStatus': `
    name:text resourceClaimName:text`,
  'PodSchedulingGate': `
    name:text`,
  'PodSecurityContext': `
    appArmorProfile:AppArmorProfile@30- fsGroup:int64 fsGroupChangePolicy:(Always|OnRootMismatch) runAsGroup:int64
    runAsNonRoot:flag runAsUser:int64 seLinuxChangePolicy:text@32- seLinuxOptions:SELinuxOptions
    seccompProfile:SeccompProfile supplementalGroups:[int64] supplementalGroupsPolicy:(Merge|Strict)@31-
    sysctls:[Sysctl] windowsOptions:WindowsSecurityContextOptions`,
  'PodSpec': `
    activeDeadlineSeconds:int64 affinity:Affinity automountServiceAccountToken:flag containers:[Container]
    dnsConfig:PodDNSConfig dnsPolicy:(ClusterFirst|ClusterFirstWithHostNet|Default|None) enableServiceLinks:flag
    ephemeralContainers:[EphemeralContainer] hostAliases:[HostAlias] hostIPC:flag hostNetwork:flag hostPID:flag
    hostUsers:flag hostname:text hostnameOverride:text@34- imagePullSecrets:[LocalObjectReference]
    initContainers:[Container] nodeName:text nodeSelector:{text} os:PodOS overhead:{quantity}
    preemptionPolicy:(Never|PreemptLowerPriority) priority:int32 priorityClassName:text
    readinessGates:[PodReadinessGate] resourceClaims:[PodResourceClaim] resources:ResourceRequirements@32-
    restartPolicy:(Always|Never|OnFailure) runtimeClassName:text schedulerName:text
    schedulingGates:[PodSchedulingGate] securityContext:PodSecurityContext serviceAccount:text serviceAccountName:text
    setHostnameAsFQDN:flag shareProcessNamespace:flag subdomain:text terminationGracePeriodSeconds:int64
    tolerations:[Toleration] topologySpreadConstraints:[TopologySpreadConstraint] volumes:[Volume]`,
  'PodStatus': `
    conditions:[PodCondition] containerStatuses:[ContainerStatus] ephemeralContainerStatuses:[ContainerStatus]
    extendedResourceClaimStatus:PodExtendedResourceClaimStatus@34- hostIP:text hostIPs:[HostIP]
    initContainerStatuses:[ContainerStatus] message:text nominatedNodeName:text observedGeneration:int64@33-
    phase:(Failed|Pending|Running|Succeeded|Unknown) podIP:text podIPs:[PodIP]
    qosClass:(BestEffort|Burstable|Guaranteed) reason:text resize:text resourceClaimStatuses:[PodResourceClaimStatus]
    startTime:time`,
  'PodTemplate': `
    apiVersion:text kind:text metadata:ObjectMeta template:PodTemplateSpec`,
  'PodTemplateSpec': `
    metadata:ObjectMeta spec:PodSpec`,
  'PortStatus': `
    error:text port:int32 protocol:(SCTP|TCP|UDP)`,
  'PortworxVolumeSource': `
    fsType:text readOnly:flag volumeID:text`,
  'PreferredSchedulingTerm': `
    preference:NodeSelectorTerm weight:int32`,
  'Probe': `
    exec:ExecAction failureThreshold:int32 grpc:GRPCAction httpGet:HTTPGetAction initialDelaySeconds:int32
    periodSeconds:int32 successThreshold:int32 tcpSocket:TCPSocketAction terminationGracePeriodSeconds:int64
    timeoutSeconds:int32`,
  'ProjectedVolumeSource': `
    defaultMode:int32 sources:[VolumeProjection]`,
  'QuobyteVolumeSource': `
    group:text readOnly:flag registry:text tenant:text user:text volume:text`,
  'RBDPersistentVolumeSource': `
    fsType:text image:text keyring:text monitors:[text] pool:text readOnly:flag secretRef:SecretReference user:text`,
  'RBDVolumeSource': `
    fsType:text image:text keyring:text monitors:[text] pool:text readOnly:flag secretRef:LocalObjectReference
    user:text`,
  'ReplicationController': `
    apiVersion:text kind:text metadata:ObjectMeta spec:ReplicationControllerSpec status:ReplicationControllerStatus`,
  'ReplicationControllerCondition': `
    lastTransitionTime:time message:text reason:text status:text type:text`,
  'ReplicationControllerSpec': `
    minReadySeconds:int32 replicas:int32 selector:{text} template:PodTemplateSpec`,
  'ReplicationControllerStatus': `
    availableReplicas:int32 conditions:[ReplicationControllerCondition] fullyLabeledReplicas:int32
    observedGeneration:int64 readyReplicas:int32 replicas:int32`,
  'ResourceClaim': `
    name:text request:text@31-`,
  'ResourceFieldSelector': `
    containerName:text divisor:quantity resource:text`,
  'ResourceHealth': `
    health:text resourceID:text`,
  'ResourceQuota': `
    apiVersion:text kind:text metadata:ObjectMeta spec:ResourceQuotaSpec status:ResourceQuotaStatus`,
  'ResourceQuotaSpec': `
    hard:{quantity} scopeSelector:ScopeSelector
    scopes:[(BestEffort|CrossNamespacePodAffinity|NotBestEffort|NotTerminating|PriorityClass|Terminating|VolumeAttributesClass)]`,
  'ResourceQuotaStatus': `
    hard:{quantity} used:{quantity}`,
  'ResourceRequirements': `
    claims:[ResourceClaim] limits:{quantity} requests:{quantity}`,
  'ResourceStatus': `
    name:text resources:[ResourceHealth]`,
  'SELinuxOptions': `
    level:text role:text type:text user:text`,
  'ScaleIOPersistentVolumeSource': `
    fsType:text gateway:text protectionDomain:text readOnly:flag secretRef:SecretReference sslEnabled:flag
    storageMode:text storagePool:text system:text volumeName:text`,
  'ScaleIOVolumeSource': `
    fsType:text gateway:text protectionDomain:text readOnly:flag secretRef:LocalObjectReference sslEnabled:flag
    storageMode:text storagePool:text system:text volumeName:text`,
  'ScopeSelector': `
    matchExpressions:[ScopedResourceSelectorRequirement]`,
  'ScopedResourceSelectorRequirement': `
    operator:(DoesNotExist|Exists|In|NotIn)
    scopeName:(BestEffort|CrossNamespacePodAffinity|NotBestEffort|NotTerminating|PriorityClass|Terminating|VolumeAttributesClass)
    values:[text]`,
  'SeccompProfile': `
    localhostProfile:text type:(Localhost|RuntimeDefault|Unconfined)`,
  'Secret': `
    apiVersion:text data:{base64} immutable:flag kind:text metadata:ObjectMeta stringData:{text} type:text`,
  'SecretEnvSource': `
    name:text optional:flag`,
  'SecretKeySelector': `
    key:text name:text optional:flag`,
  'SecretProjection': `
    items:[KeyToPath] name:text optional:flag`,
  'SecretReference': `
    name:text namespace:text`,
  'SecretVolumeSource': `
    defaultMode:int32 items:[KeyToPath] optional:flag secretName:text`,
  'SecurityContext': `
    allowPrivilegeEscalation:flag appArmorProfile:AppArmorProfile@30- capabilities:Capabilities privileged:flag
    procMount:(Default|Unmasked) readOnlyRootFilesystem:flag runAsGroup:int64 runAsNonRoot:flag runAsUser:int64
    seLinuxOptions:SELinuxOptions seccompProfile:SeccompProfile windowsOptions:WindowsSecurityContextOptions`,
  'Service': `
    apiVersion:text kind:text metadata:ObjectMeta spec:ServiceSpec status:ServiceStatus`,
  'ServiceAccount': `
    apiVersion:text automountServiceAccountToken:flag imagePullSecrets:[LocalObjectReference] kind:text
    metadata:ObjectMeta secrets:[ObjectReference]`,
  'ServiceAccountTokenProjection': `
    audience:text expirationSeconds:int64 path:text`,
  'ServicePort': `
    appProtocol:text name:text nodePort:int32 port:int32 protocol:(SCTP|TCP|UDP) targetPort:intOrText`,
  'ServiceSpec': `
    allocateLoadBalancerNodePorts:flag clusterIP:text clusterIPs:[text] externalIPs:[text] externalName:text
    externalTrafficPolicy:(Cluster|Local) healthCheckNodePort:int32 internalTrafficPolicy:(Cluster|Local)
    ipFamilies:[(IPv4|IPv6)] ipFamilyPolicy:(PreferDualStack|RequireDualStack|SingleStack) loadBalancerClass:text
    loadBalancerIP:text loadBalancerSourceRanges:[text] ports:[ServicePort] publishNotReadyAddresses:flag
    selector:{text} sessionAffinity:(ClientIP|None) sessionAffinityConfig:SessionAffinityConfig
    trafficDistribution:text@30- type:(ClusterIP|ExternalName|LoadBalancer|NodePort)`,
  'ServiceStatus': `
    conditions:[Condition] loadBalancer:LoadBalancerStatus`,
  'SessionAffinityConfig': `
    clientIP:ClientIPConfig`,
  'SleepAction': `
    seconds:int64`,
  'StorageOSPersistentVolumeSource': `
    fsType:text readOnly:flag secretRef:ObjectReference volumeName:text volumeNamespace:text`,
  'StorageOSVolumeSource': `
    fsType:text readOnly:flag secretRef:LocalObjectReference volumeName:text volumeNamespace:text`,
  'Sysctl': `
    name:text value:text`,
  'TCPSocketAction': `
    host:text port:intOrText`,
  'Taint': `
    effect:(NoExecute|NoSchedule|PreferNoSchedule) key:text timeAdded:time value:text`,
  'Toleration': `
    effect:(NoExecute|NoSchedule|PreferNoSchedule) key:text operator:(Equal|Exists) tolerationSeconds:int64 value:text`,
  'TopologySelectorLabelRequirement': `
    key:text values:[text]`,
  'TopologySelectorTerm': `
    matchLabelExpressions:[TopologySelectorLabelRequirement]`,
  'TopologySpreadConstraint': `
    labelSelector:LabelSelector matchLabelKeys:[text] maxSkew:int32 minDomains:int32 nodeAffinityPolicy:(Honor|Ignore)
    nodeTaintsPolicy:(Honor|Ignore) topologyKey:text whenUnsatisfiable:(DoNotSchedule|ScheduleAnyway)`,
  'TypedLocalObjectReference': `
    apiGroup:text kind:text name:text`,
  'TypedObjectReference': `
    apiGroup:text kind:text name:text namespace:text`,
  'Volume': `
    awsElasticBlockStore:AWSElasticBlockStoreVolumeSource azureDisk:AzureDiskVolumeSource
    azureFile:AzureFileVolumeSource cephfs:CephFSVolumeSource cinder:CinderVolumeSource
    configMap:ConfigMapVolumeSource csi:CSIVolumeSource downwardAPI:DownwardAPIVolumeSource
    emptyDir:EmptyDirVolumeSource ephemeral:EphemeralVolumeSource fc:FCVolumeSource flexVolume:FlexVolumeSource
    flocker:FlockerVolumeSource gcePersistentDisk:GCEPersistentDiskVolumeSource gitRepo:GitRepoVolumeSource
    glusterfs:GlusterfsVolumeSource hostPath:HostPathVolumeSource image:ImageVolumeSource@31- iscsi:ISCSIVolumeSource
    name:text nfs:NFSVolumeSource persistentVolumeClaim:PersistentVolumeClaimVolumeSource
    photonPersistentDisk:PhotonPersistentDiskVolumeSource portworxVolume:PortworxVolumeSource
    projected:ProjectedVolumeSource quobyte:QuobyteVolumeSource rbd:RBDVolumeSource scaleIO:ScaleIOVolumeSource
    secret:SecretVolumeSource storageos:StorageOSVolumeSource vsphereVolume:VsphereVirtualDiskVolumeSource`,
  'VolumeDevice': `
    devicePath:text name:text`,
  'VolumeMount': `
    mountPath:text mountPropagation:(Bidirectional|HostToContainer|None) name:text readOnly:flag
    recursiveReadOnly:text@30- subPath:text subPathExpr:text`,
  'VolumeMountStatus': `
    mountPath:text name:text readOnly:flag recursiveReadOnly:text`,
  'VolumeNodeAffinity': `
    required:NodeSelector`,
  'VolumeProjection': `
    clusterTrustBundle:ClusterTrustBundleProjection@29- configMap:ConfigMapProjection
    downwardAPI:DownwardAPIProjection podCertificate:PodCertificateProjection@34- secret:SecretProjection
    serviceAccountToken:ServiceAccountTokenProjection`,
  'VolumeResourceRequirements': `
    limits:{quantity} requests:{quantity}`,
  'VsphereVirtualDiskVolumeSource': `
    fsType:text storagePolicyID:text storagePolicyName:text volumePath:text`,
  'WeightedPodAffinityTerm': `
    podAffinityTerm:PodAffinityTerm weight:int32`,
  'WindowsSecurityContextOptions': `
    gmsaCredentialSpec:text gmsaCredentialSpecName:text hostProcess:flag runAsUserName:text`,
  'admissionregistration.AuditAnnotation': `
    key:text valueExpression:text`,
  'admissionregistration.ExpressionWarning': `
    fieldRef:text warning:text`,
  'admissionregistration.MatchCondition': `
    expression:text name:text`,
  'admissionregistration.MatchResources': `
    excludeResourceRules:[admissionregistration.NamedRuleWithOperations] matchPolicy:(Equivalent|Exact)
    namespaceSelector:LabelSelector objectSelector:LabelSelector
    resourceRules:[admissionregistration.NamedRuleWithOperations]`,
  'admissionregistration.MutatingWebhook': `
    admissionReviewVersions:[text] clientConfig:admissionregistration.WebhookClientConfig failurePolicy:(Fail|Ignore)
    matchConditions:[admissionregistration.MatchCondition] matchPolicy:(Equivalent|Exact) name:text
    namespaceSelector:LabelSelector objectSelector:LabelSelector reinvocationPolicy:text
    rules:[admissionregistration.RuleWithOperations] sideEffects:(None|NoneOnDryRun|Some|Unknown) timeoutSeconds:int32`,
  'admissionregistration.MutatingWebhookConfiguration': `
    apiVersion:text kind:text metadata:ObjectMeta webhooks:[admissionregistration.MutatingWebhook]`,
  'admissionregistration.NamedRuleWithOperations': `
    apiGroups:[text] apiVersions:[text] operations:[(*|CONNECT|CREATE|DELETE|UPDATE)] resourceNames:[text]
    resources:[text] scope:text`,
  'admissionregistration.ParamKind': `
    apiVersion:text kind:text`,
  'admissionregistration.ParamRef': `
    name:text namespace:text parameterNotFoundAction:text selector:LabelSelector`,
  'admissionregistration.RuleWithOperations': `
    apiGroups:[text] apiVersions:[text] operations:[(*|CONNECT|CREATE|DELETE|UPDATE)] resources:[text] scope:text`,
  'admissionregistration.ServiceReference': `
    name:text namespace:text path:text port:int32`,
  'admissionregistration.TypeChecking': `
    expressionWarnings:[admissionregistration.ExpressionWarning]`,
  'admissionregistration.ValidatingAdmissionPolicy': `
    apiVersion:text kind:text metadata:ObjectMeta spec:admissionregistration.ValidatingAdmissionPolicySpec
    status:admissionregistration.ValidatingAdmissionPolicyStatus`,
  'admissionregistration.ValidatingAdmissionPolicyBinding': `
    apiVersion:text kind:text metadata:ObjectMeta spec:admissionregistration.ValidatingAdmissionPolicyBindingSpec`,
  'admissionregistration.ValidatingAdmissionPolicyBindingSpec': `
    matchResources:admissionregistration.MatchResources paramRef:admissionregistration.ParamRef policyName:text
    validationActions:[(Audit|Deny|Warn)]`,
  'admissionregistration.ValidatingAdmissionPolicySpec': `
    auditAnnotations:[admissionregistration.AuditAnnotation] failurePolicy:(Fail|Ignore)
    matchConditions:[admissionregistration.MatchCondition] matchConstraints:admissionregistration.MatchResources
    paramKind:admissionregistration.ParamKind validations:[admissionregistration.Validation]
    variables:[admissionregistration.Variable]`,
  'admissionregistration.ValidatingAdmissionPolicyStatus': `
    conditions:[Condition] observedGeneration:int64 typeChecking:admissionregistration.TypeChecking`,
  'admissionregistration.ValidatingWebhook': `
    admissionReviewVersions:[text] clientConfig:admissionregistration.WebhookClientConfig failurePolicy:(Fail|Ignore)
    matchConditions:[admissionregistration.MatchCondition] matchPolicy:(Equivalent|Exact) name:text
    namespaceSelector:LabelSelector objectSelector:LabelSelector rules:[admissionregistration.RuleWithOperations]
    sideEffects:(None|NoneOnDryRun|Some|Unknown) timeoutSeconds:int32`,
  'admissionregistration.ValidatingWebhookConfiguration': `
    apiVersion:text kind:text metadata:ObjectMeta webhooks:[admissionregistration.ValidatingWebhook]`,
  'admissionregistration.Validation': `
    expression:text message:text messageExpression:text reason:text`,
  'admissionregistration.Variable': `
    expression:text name:text`,
  'admissionregistration.WebhookClientConfig': `
    caBundle:base64 service:admissionregistration.ServiceReference url:text`,
  'admissionregistration.v1alpha1.ApplyConfiguration': `
    expression:text`,
  'admissionregistration.v1alpha1.AuditAnnotation': `
    key:text valueExpression:text`,
  'admissionregistration.v1alpha1.ExpressionWarning': `
    fieldRef:text warning:text`,
  'admissionregistration.v1alpha1.JSONPatch': `
    expression:text`,
  'admissionregistration.v1alpha1.MatchCondition': `
    expression:text name:text`,
  'admissionregistration.v1alpha1.MatchResources': `
    excludeResourceRules:[admissionregistration.v1alpha1.NamedRuleWithOperations] matchPolicy:(Equivalent|Exact)
    namespaceSelector:LabelSelector objectSelector:LabelSelector
    resourceRules:[admissionregistration.v1alpha1.NamedRuleWithOperations]`,
  'admissionregistration.v1alpha1.MutatingAdmissionPolicy': `
    apiVersion:text kind:text metadata:ObjectMeta spec:admissionregistration.v1alpha1.MutatingAdmissionPolicySpec`,
  'admissionregistration.v1alpha1.MutatingAdmissionPolicyBinding': `
    apiVersion:text kind:text metadata:ObjectMeta
    spec:admissionregistration.v1alpha1.MutatingAdmissionPolicyBindingSpec`,
  'admissionregistration.v1alpha1.MutatingAdmissionPolicyBindingSpec': `
    matchResources:admissionregistration.v1alpha1.MatchResources paramRef:admissionregistration.v1alpha1.ParamRef
    policyName:text`,
  'admissionregistration.v1alpha1.MutatingAdmissionPolicySpec': `
    failurePolicy:(Fail|Ignore) matchConditions:[admissionregistration.v1alpha1.MatchCondition]
    matchConstraints:admissionregistration.v1alpha1.MatchResources mutations:[admissionregistration.v1alpha1.Mutation]
    paramKind:admissionregistration.v1alpha1.ParamKind reinvocationPolicy:text
    variables:[admissionregistration.v1alpha1.Variable]`,
  'admissionregistration.v1alpha1.Mutation': `
    applyConfiguration:admissionregistration.v1alpha1.ApplyConfiguration
    jsonPatch:admissionregistration.v1alpha1.JSONPatch patchType:(ApplyConfiguration|JSONPatch)`,
  'admissionregistration.v1alpha1.NamedRuleWithOperations': `
    apiGroups:[text] apiVersions:[text] operations:[(*|CONNECT|CREATE|DELETE|UPDATE)] resourceNames:[text]
    resources:[text] scope:text`,
  'admissionregistration.v1alpha1.ParamKind': `
    apiVersion:text kind:text`,
  'admissionregistration.v1alpha1.ParamRef': `
    name:text namespace:text parameterNotFoundAction:(Allow|Deny) selector:LabelSelector`,
  'admissionregistration.v1alpha1.TypeChecking': `
    expressionWarnings:[admissionregistration.v1alpha1.ExpressionWarning]`,
  'admissionregistration.v1alpha1.ValidatingAdmissionPolicy': `
    apiVersion:text kind:text metadata:ObjectMeta spec:admissionregistration.v1alpha1.ValidatingAdmissionPolicySpec
    status:admissionregistration.v1alpha1.ValidatingAdmissionPolicyStatus`,
  'admissionregistration.v1alpha1.ValidatingAdmissionPolicyBinding': `
    apiVersion:text kind:text metadata:ObjectMeta
    spec:admissionregistration.v1alpha1.ValidatingAdmissionPolicyBindingSpec`,
  'admissionregistration.v1alpha1.ValidatingAdmissionPolicyBindingSpec': `
    matchResources:admissionregistration.v1alpha1.MatchResources paramRef:admissionregistration.v1alpha1.ParamRef
    policyName:text validationActions:[(Audit|Deny|Warn)]`,
  'admissionregistration.v1alpha1.ValidatingAdmissionPolicySpec': `
    auditAnnotations:[admissionregistration.v1alpha1.AuditAnnotation] failurePolicy:(Fail|Ignore)
    matchConditions:[admissionregistration.v1alpha1.MatchCondition]
    matchConstraints:admissionregistration.v1alpha1.MatchResources paramKind:admissionregistration.v1alpha1.ParamKind
    validations:[admissionregistration.v1alpha1.Validation] variables:[admissionregistration.v1alpha1.Variable]`,
  'admissionregistration.v1alpha1.ValidatingAdmissionPolicyStatus': `
    conditions:[Condition] observedGeneration:int64 typeChecking:admissionregistration.v1alpha1.TypeChecking`,
  'admissionregistration.v1alpha1.Validation': `
    expression:text message:text messageExpression:text reason:text`,
  'admissionregistration.v1alpha1.Variable': `
    expression:text name:text`,
  'admissionregistration.v1beta1.ApplyConfiguration': `
    expression:text`,
  'admissionregistration.v1beta1.AuditAnnotation': `
    key:text valueExpression:text`,
  'admissionregistration.v1beta1.ExpressionWarning': `
    fieldRef:text warning:text`,
  'admissionregistration.v1beta1.JSONPatch': `
    expression:text`,
  'admissionregistration.v1beta1.MatchCondition': `
    expression:text name:text`,
  'admissionregistration.v1beta1.MatchResources': `
    excludeResourceRules:[admissionregistration.v1beta1.NamedRuleWithOperations] matchPolicy:text
    namespaceSelector:LabelSelector objectSelector:LabelSelector
    resourceRules:[admissionregistration.v1beta1.NamedRuleWithOperations]`,
  'admissionregistration.v1beta1.MutatingAdmissionPolicy': `
    apiVersion:text kind:text metadata:ObjectMeta spec:admissionregistration.v1beta1.MutatingAdmissionPolicySpec`,
  'admissionregistration.v1beta1.MutatingAdmissionPolicyBinding': `
    apiVersion:text kind:text metadata:ObjectMeta
    spec:admissionregistration.v1beta1.MutatingAdmissionPolicyBindingSpec`,
  'admissionregistration.v1beta1.MutatingAdmissionPolicyBindingSpec': `
    matchResources:admissionregistration.v1beta1.MatchResources paramRef:admissionregistration.v1beta1.ParamRef
    policyName:text`,
  'admissionregistration.v1beta1.MutatingAdmissionPolicySpec': `
    failurePolicy:text matchConditions:[admissionregistration.v1beta1.MatchCondition]
    matchConstraints:admissionregistration.v1beta1.MatchResources mutations:[admissionregistration.v1beta1.Mutation]
    paramKind:admissionregistration.v1beta1.ParamKind reinvocationPolicy:text
    variables:[admissionregistration.v1beta1.Variable]`,
  'admissionregistration.v1beta1.Mutation': `
    applyConfiguration:admissionregistration.v1beta1.ApplyConfiguration
    jsonPatch:admissionregistration.v1beta1.JSONPatch patchType:(ApplyConfiguration|JSONPatch)`,
  'admissionregistration.v1beta1.NamedRuleWithOperations': `
    apiGroups:[text] apiVersions:[text] operations:[(*|CONNECT|CREATE|DELETE|UPDATE)] resourceNames:[text]
    resources:[text] scope:text`,
  'admissionregistration.v1beta1.ParamKind': `
    apiVersion:text kind:text`,
  'admissionregistration.v1beta1.ParamRef': `
    name:text namespace:text parameterNotFoundAction:text selector:LabelSelector`,
  'admissionregistration.v1beta1.TypeChecking': `
    expressionWarnings:[admissionregistration.v1beta1.ExpressionWarning]`,
  'admissionregistration.v1beta1.ValidatingAdmissionPolicy': `
    apiVersion:text kind:text metadata:ObjectMeta spec:admissionregistration.v1beta1.ValidatingAdmissionPolicySpec
    status:admissionregistration.v1beta1.ValidatingAdmissionPolicyStatus`,
  'admissionregistration.v1beta1.ValidatingAdmissionPolicyBinding': `
    apiVersion:text kind:text metadata:ObjectMeta
    spec:admissionregistration.v1beta1.ValidatingAdmissionPolicyBindingSpec`,
  'admissionregistration.v1beta1.ValidatingAdmissionPolicyBindingSpec': `
    matchResources:admissionregistration.v1beta1.MatchResources paramRef:admissionregistration.v1beta1.ParamRef
    policyName:text validationActions:[(Audit|Deny|Warn)]`,
  'admissionregistration.v1beta1.ValidatingAdmissionPolicySpec': `
    auditAnnotations:[admissionregistration.v1beta1.AuditAnnotation] failurePolicy:text
    matchConditions:[admissionregistration.v1beta1.MatchCondition]
    matchConstraints:admissionregistration.v1beta1.MatchResources paramKind:admissionregistration.v1beta1.ParamKind
    validations:[admissionregistration.v1beta1.Validation] variables:[admissionregistration.v1beta1.Variable]`,
  'admissionregistration.v1beta1.ValidatingAdmissionPolicyStatus': `
    conditions:[Condition] observedGeneration:int64 typeChecking:admissionregistration.v1beta1.TypeChecking`,
  'admissionregistration.v1beta1.Validation': `
    expression:text message:text messageExpression:text reason:text`,
  'admissionregistration.v1beta1.Variable': `
    expression:text name:text`,
  'apiextensions.CustomResourceColumnDefinition': `
    description:text format:text jsonPath:text name:text priority:int32 type:text`,
  'apiextensions.CustomResourceConversion': `
    strategy:text webhook:apiextensions.WebhookConversion`,
  'apiextensions.CustomResourceDefinition': `
    apiVersion:text kind:text metadata:ObjectMeta spec:apiextensions.CustomResourceDefinitionSpec
    status:apiextensions.CustomResourceDefinitionStatus`,
  'apiextensions.CustomResourceDefinitionCondition': `
    lastTransitionTime:time message:text reason:text status:text type:text`,
  'apiextensions.CustomResourceDefinitionNames': `
    categories:[text] kind:text listKind:text plural:text shortNames:[text] singular:text`,
  'apiextensions.CustomResourceDefinitionSpec': `
    conversion:apiextensions.CustomResourceConversion group:text names:apiextensions.CustomResourceDefinitionNames
    preserveUnknownFields:flag scope:text versions:[apiextensions.CustomResourceDefinitionVersion]`,
  'apiextensions.CustomResourceDefinitionStatus': `
    acceptedNames:apiextensions.CustomResourceDefinitionNames
    conditions:[apiextensions.CustomResourceDefinitionCondition] storedVersions:[text]`,
  'apiextensions.CustomResourceDefinitionVersion': `
    additionalPrinterColumns:[apiextensions.CustomResourceColumnDefinition] deprecated:flag deprecationWarning:text
    name:text schema:apiextensions.CustomResourceValidation selectableFields:[apiextensions.SelectableField]@30-
    served:flag storage:flag subresources:apiextensions.CustomResourceSubresources`,
  'apiextensions.CustomResourceSubresourceScale': `
    labelSelectorPath:text specReplicasPath:text statusReplicasPath:text`,
  'apiextensions.CustomResourceSubresourceStatus': ``,
  'apiextensions.CustomResourceSubresources': `
    scale:apiextensions.CustomResourceSubresourceScale status:apiextensions.CustomResourceSubresourceStatus`,
  'apiextensions.CustomResourceValidation': `
    openAPIV3Schema:apiextensions.JSONSchemaProps`,
  'apiextensions.ExternalDocumentation': `
    description:text url:text`,
  'apiextensions.JSONSchemaProps': `
    $ref:text $schema:text additionalItems:~apiextensions.JSONSchemaProps
    additionalProperties:~apiextensions.JSONSchemaProps allOf:[apiextensions.JSONSchemaProps]
    anyOf:[apiextensions.JSONSchemaProps] default:any definitions:{apiextensions.JSONSchemaProps} dependencies:{any}
    description:text enum:[any] example:any exclusiveMaximum:flag exclusiveMinimum:flag
    externalDocs:apiextensions.ExternalDocumentation format:text id:text items:~apiextensions.JSONSchemaProps
    maxItems:int64 maxLength:int64 maxProperties:int64 maximum:number minItems:int64 minLength:int64
    minProperties:int64 minimum:number multipleOf:number not:apiextensions.JSONSchemaProps nullable:flag
    oneOf:[apiextensions.JSONSchemaProps] pattern:text patternProperties:{apiextensions.JSONSchemaProps}
    properties:{apiextensions.JSONSchemaProps} required:[text] title:text type:text uniqueItems:flag
    x-kubernetes-embedded-resource:flag x-kubernetes-int-or-string:flag x-kubernetes-list-map-keys:[text]
    x-kubernetes-list-type:text x-kubernetes-map-type:text x-kubernetes-preserve-unknown-fields:flag
    x-kubernetes-validations:[apiextensions.ValidationRule]`,
  'apiextensions.SelectableField': `
    jsonPath:text`,
  'apiextensions.ServiceReference': `
    name:text namespace:text path:text port:int32`,
  'apiextensions.ValidationRule': `
    fieldPath:text message:text messageExpression:text optionalOldSelf:flag@29-
    reason:(FieldValueDuplicate|FieldValueForbidden|FieldValueInvalid|FieldValueRequired) rule:text`,
  'apiextensions.WebhookClientConfig': `
    caBundle:base64 service:apiextensions.ServiceReference url:text`,
  'apiextensions.WebhookConversion': `
    clientConfig:apiextensions.WebhookClientConfig conversionReviewVersions:[text]`,
  'apiregistration.APIService': `
    apiVersion:text kind:text metadata:ObjectMeta spec:apiregistration.APIServiceSpec
    status:apiregistration.APIServiceStatus`,
  'apiregistration.APIServiceCondition': `
    lastTransitionTime:time message:text reason:text status:text type:text`,
  'apiregistration.APIServiceSpec': `
    caBundle:base64 group:text groupPriorityMinimum:int32 insecureSkipTLSVerify:flag
    service:apiregistration.ServiceReference version:text versionPriority:int32`,
  'apiregistration.APIServiceStatus': `
    conditions:[apiregistration.APIServiceCondition]`,
  'apiregistration.ServiceReference': `
    name:text namespace:text port:int32`,
  'apiserverinternal.v1alpha1.ServerStorageVersion': `
    apiServerID:text decodableVersions:[text] encodingVersion:text servedVersions:[text]`,
  'apiserverinternal.v1alpha1.StorageVersion': `
    apiVersion:text kind:text metadata:ObjectMeta spec:apiserverinternal.v1alpha1.StorageVersionSpec
    status:apiserverinternal.v1alpha1.StorageVersionStatus`,
  'apiserverinternal.v1alpha1.StorageVersionCondition': `
    lastTransitionTime:time message:text observedGeneration:int64 reason:text status:text type:text`,
  'apiserverinternal.v1alpha1.StorageVersionSpec': ``,
  'apiserverinternal.v1alpha1.StorageVersionStatus': `
    commonEncodingVersion:text conditions:[apiserverinternal.v1alpha1.StorageVersionCondition]
    storageVersions:[apiserverinternal.v1alpha1.ServerStorageVersion]`,
  'apps.ControllerRevision': `
    apiVersion:text data:any kind:text metadata:ObjectMeta revision:int64`,
  'apps.DaemonSet': `
    apiVersion:text kind:text metadata:ObjectMeta spec:apps.DaemonSetSpec status:apps.DaemonSetStatus`,
  'apps.DaemonSetCondition': `
    lastTransitionTime:time message:text reason:text status:text type:text`,
  'apps.DaemonSetSpec': `
    minReadySeconds:int32 revisionHistoryLimit:int32 selector:LabelSelector template:PodTemplateSpec
    updateStrategy:apps.DaemonSetUpdateStrategy`,
  'apps.DaemonSetStatus': `
    collisionCount:int32 conditions:[apps.DaemonSetCondition] currentNumberScheduled:int32
    desiredNumberScheduled:int32 numberAvailable:int32 numberMisscheduled:int32 numberReady:int32
    numberUnavailable:int32 observedGeneration:int64 updatedNumberScheduled:int32`,
  'apps.DaemonSetUpdateStrategy': `
    rollingUpdate:apps.RollingUpdateDaemonSet type:(OnDelete|RollingUpdate)`,
  'apps.Deployment': `
    apiVersion:text kind:text metadata:ObjectMeta spec:apps.DeploymentSpec status:apps.DeploymentStatus`,
  'apps.DeploymentCondition': `
    lastTransitionTime:time lastUpdateTime:time message:text reason:text status:text type:text`,
  'apps.DeploymentSpec': `
    minReadySeconds:int32 paused:flag progressDeadlineSeconds:int32 replicas:int32 revisionHistoryLimit:int32
    selector:LabelSelector strategy:apps.DeploymentStrategy template:PodTemplateSpec`,
  'apps.DeploymentStatus': `
    availableReplicas:int32 collisionCount:int32 conditions:[apps.DeploymentCondition] observedGeneration:int64
    readyReplicas:int32 replicas:int32 terminatingReplicas:int32@33- unavailableReplicas:int32 updatedReplicas:int32`,
  'apps.DeploymentStrategy': `
    rollingUpdate:apps.RollingUpdateDeployment type:(Recreate|RollingUpdate)`,
  'apps.ReplicaSet': `
    apiVersion:text kind:text metadata:ObjectMeta spec:apps.ReplicaSetSpec status:apps.ReplicaSetStatus`,
  'apps.ReplicaSetCondition': `
    lastTransitionTime:time message:text reason:text status:text type:text`,
  'apps.ReplicaSetSpec': `
    minReadySeconds:int32 replicas:int32 selector:LabelSelector template:PodTemplateSpec`,
  'apps.ReplicaSetStatus': `
    availableReplicas:int32 conditions:[apps.ReplicaSetCondition] fullyLabeledReplicas:int32 observedGeneration:int64
    readyReplicas:int32 replicas:int32 terminatingReplicas:int32@33-`,
  'apps.RollingUpdateDaemonSet': `
    maxSurge:intOrText maxUnavailable:intOrText`,
  'apps.RollingUpdateDeployment': `
    maxSurge:intOrText maxUnavailable:intOrText`,
  'apps.RollingUpdateStatefulSetStrategy': `
    maxUnavailable:intOrText partition:int32`,
  'apps.StatefulSet': `
    apiVersion:text kind:text metadata:ObjectMeta spec:apps.StatefulSetSpec status:apps.StatefulSetStatus`,
  'apps.StatefulSetCondition': `
    lastTransitionTime:time message:text reason:text status:text type:text`,
  'apps.StatefulSetOrdinals': `
    start:int32`,
  'apps.StatefulSetPersistentVolumeClaimRetentionPolicy': `
    whenDeleted:text whenScaled:text`,
  'apps.StatefulSetSpec': `
    minReadySeconds:int32 ordinals:apps.StatefulSetOrdinals
    persistentVolumeClaimRetentionPolicy:apps.StatefulSetPersistentVolumeClaimRetentionPolicy
    podManagementPolicy:(OrderedReady|Parallel) replicas:int32 revisionHistoryLimit:int32 selector:LabelSelector
    serviceName:text template:PodTemplateSpec updateStrategy:apps.StatefulSetUpdateStrategy
    volumeClaimTemplates:[PersistentVolumeClaim]`,
  'apps.StatefulSetStatus': `
    availableReplicas:int32 collisionCount:int32 conditions:[apps.StatefulSetCondition] currentReplicas:int32
    currentRevision:text observedGeneration:int64 readyReplicas:int32 replicas:int32 updateRevision:text
    updatedReplicas:int32`,
  'apps.StatefulSetUpdateStrategy': `
    rollingUpdate:apps.RollingUpdateStatefulSetStrategy type:(OnDelete|RollingUpdate)`,
  'authentication.SelfSubjectReview': `
    apiVersion:text kind:text metadata:ObjectMeta status:authentication.SelfSubjectReviewStatus`,
  'authentication.SelfSubjectReviewStatus': `
    userInfo:authentication.UserInfo`,
  'authentication.TokenReview': `
    apiVersion:text kind:text metadata:ObjectMeta spec:authentication.TokenReviewSpec
    status:authentication.TokenReviewStatus`,
  'authentication.TokenReviewSpec': `
    audiences:[text] token:text`,
  'authentication.TokenReviewStatus': `
    audiences:[text] authenticated:flag error:text user:authentication.UserInfo`,
  'authentication.UserInfo': `
    extra:{[text]} groups:[text] uid:text username:text`,
  'authentication.v1alpha1.SelfSubjectReview': `
    apiVersion:text kind:text metadata:ObjectMeta status:authentication.v1alpha1.SelfSubjectReviewStatus`,
  'authentication.v1alpha1.SelfSubjectReviewStatus': `
    userInfo:authentication.UserInfo`,
  'authentication.v1beta1.SelfSubjectReview': `
    apiVersion:text kind:text metadata:ObjectMeta status:authentication.v1beta1.SelfSubjectReviewStatus`,
  'authentication.v1beta1.SelfSubjectReviewStatus': `
    userInfo:authentication.UserInfo`,
  'authorization.FieldSelectorAttributes': `
    rawSelector:text requirements:[FieldSelectorRequirement]`,
  'authorization.LabelSelectorAttributes': `
    rawSelector:text requirements:[LabelSelectorRequirement]`,
  'authorization.LocalSubjectAccessReview': `
    apiVersion:text kind:text metadata:ObjectMeta spec:authorization.SubjectAccessReviewSpec
    status:authorization.SubjectAccessReviewStatus`,
  'authorization.NonResourceAttributes': `
    path:text verb:text`,
  'authorization.NonResourceRule': `
    nonResourceURLs:[text] verbs:[text]`,
  'authorization.ResourceAttributes': `
    fieldSelector:authorization.FieldSelectorAttributes@31- group:text
    labelSelector:authorization.LabelSelectorAttributes@31- name:text namespace:text resource:text subresource:text
    verb:text version:text`,
  'authorization.ResourceRule': `
    apiGroups:[text] resourceNames:[text] resources:[text] verbs:[text]`,
  'authorization.SelfSubjectAccessReview': `
    apiVersion:text kind:text metadata:ObjectMeta spec:authorization.SelfSubjectAccessReviewSpec
    status:authorization.SubjectAccessReviewStatus`,
  'authorization.SelfSubjectAccessReviewSpec': `
    nonResourceAttributes:authorization.NonResourceAttributes resourceAttributes:authorization.ResourceAttributes`,
  'authorization.SelfSubjectRulesReview': `
    apiVersion:text kind:text metadata:ObjectMeta spec:authorization.SelfSubjectRulesReviewSpec
    status:authorization.SubjectRulesReviewStatus`,
  'authorization.SelfSubjectRulesReviewSpec': `
    namespace:text`,
  'authorization.SubjectAccessReview': `
    apiVersion:text kind:text metadata:ObjectMeta spec:authorization.SubjectAccessReviewSpec
    status:authorization.SubjectAccessReviewStatus`,
  'authorization.SubjectAccessReviewSpec': `
    extra:{[text]} groups:[text] nonResourceAttributes:authorization.NonResourceAttributes
    resourceAttributes:authorization.ResourceAttributes uid:text user:text`,
  'authorization.SubjectAccessReviewStatus': `
    allowed:flag denied:flag evaluationError:text reason:text`,
  'authorization.SubjectRulesReviewStatus': `
    evaluationError:text incomplete:flag nonResourceRules:[authorization.NonResourceRule]
    resourceRules:[authorization.ResourceRule]`,
  'autoscaling.CrossVersionObjectReference': `
    apiVersion:text kind:text name:text`,
  'autoscaling.HorizontalPodAutoscaler': `
    apiVersion:text kind:text metadata:ObjectMeta spec:autoscaling.HorizontalPodAutoscalerSpec
    status:autoscaling.HorizontalPodAutoscalerStatus`,
  'autoscaling.HorizontalPodAutoscalerSpec': `
    maxReplicas:int32 minReplicas:int32 scaleTargetRef:autoscaling.CrossVersionObjectReference
    targetCPUUtilizationPercentage:int32`,
  'autoscaling.HorizontalPodAutoscalerStatus': `
    currentCPUUtilizationPercentage:int32 currentReplicas:int32 desiredReplicas:int32 lastScaleTime:time
    observedGeneration:int64`,
  'autoscaling.v2.ContainerResourceMetricSource': `
    container:text name:text target:autoscaling.v2.MetricTarget`,
  'autoscaling.v2.ContainerResourceMetricStatus': `
    container:text current:autoscaling.v2.MetricValueStatus name:text`,
  'autoscaling.v2.CrossVersionObjectReference': `
    apiVersion:text kind:text name:text`,
  'autoscaling.v2.ExternalMetricSource': `
    metric:autoscaling.v2.MetricIdentifier target:autoscaling.v2.MetricTarget`,
  'autoscaling.v2.ExternalMetricStatus': `
    current:autoscaling.v2.MetricValueStatus metric:autoscaling.v2.MetricIdentifier`,
  'autoscaling.v2.HPAScalingPolicy': `
    periodSeconds:int32 type:text value:int32`,
  'autoscaling.v2.HPAScalingRules': `
    policies:[autoscaling.v2.HPAScalingPolicy] selectPolicy:text stabilizationWindowSeconds:int32
    tolerance:quantity@33-`,
  'autoscaling.v2.HorizontalPodAutoscaler': `
    apiVersion:text kind:text metadata:ObjectMeta spec:autoscaling.v2.HorizontalPodAutoscalerSpec
    status:autoscaling.v2.HorizontalPodAutoscalerStatus`,
  'autoscaling.v2.HorizontalPodAutoscalerBehavior': `
    scaleDown:autoscaling.v2.HPAScalingRules scaleUp:autoscaling.v2.HPAScalingRules`,
  'autoscaling.v2.HorizontalPodAutoscalerCondition': `
    lastTransitionTime:time message:text reason:text status:text type:text`,
  'autoscaling.v2.HorizontalPodAutoscalerSpec': `
    behavior:autoscaling.v2.HorizontalPodAutoscalerBehavior maxReplicas:int32 metrics:[autoscaling.v2.MetricSpec]
    minReplicas:int32 scaleTargetRef:autoscaling.v2.CrossVersionObjectReference`,
  'autoscaling.v2.HorizontalPodAutoscalerStatus': `
    conditions:[autoscaling.v2.HorizontalPodAutoscalerCondition] currentMetrics:[autoscaling.v2.MetricStatus]
    currentReplicas:int32 desiredReplicas:int32 lastScaleTime:time observedGeneration:int64`,
  'autoscaling.v2.MetricIdentifier': `
    name:text selector:LabelSelector`,
  'autoscaling.v2.MetricSpec': `
    containerResource:autoscaling.v2.ContainerResourceMetricSource external:autoscaling.v2.ExternalMetricSource
    object:autoscaling.v2.ObjectMetricSource pods:autoscaling.v2.PodsMetricSource
    resource:autoscaling.v2.ResourceMetricSource type:text`,
  'autoscaling.v2.MetricStatus': `
    containerResource:autoscaling.v2.ContainerResourceMetricStatus external:autoscaling.v2.ExternalMetricStatus
    object:autoscaling.v2.ObjectMetricStatus pods:autoscaling.v2.PodsMetricStatus
    resource:autoscaling.v2.ResourceMetricStatus type:text`,
  'autoscaling.v2.MetricTarget': `
    averageUtilization:int32 averageValue:quantity type:text value:quantity`,
  'autoscaling.v2.MetricValueStatus': `
    averageUtilization:int32 averageValue:quantity value:quantity`,
  'autoscaling.v2.ObjectMetricSource': `
    describedObject:autoscaling.v2.CrossVersionObjectReference metric:autoscaling.v2.MetricIdentifier
    target:autoscaling.v2.MetricTarget`,
  'autoscaling.v2.ObjectMetricStatus': `
    current:autoscaling.v2.MetricValueStatus describedObject:autoscaling.v2.CrossVersionObjectReference
    metric:autoscaling.v2.MetricIdentifier`,
  'autoscaling.v2.PodsMetricSource': `
    metric:autoscaling.v2.MetricIdentifier target:autoscaling.v2.MetricTarget`,
  'autoscaling.v2.PodsMetricStatus': `
    current:autoscaling.v2.MetricValueStatus metric:autoscaling.v2.MetricIdentifier`,
  'autoscaling.v2.ResourceMetricSource': `
    name:text target:autoscaling.v2.MetricTarget`,
  'autoscaling.v2.ResourceMetricStatus': `
    current:autoscaling.v2.MetricValueStatus name:text`,
  'batch.CronJob': `
    apiVersion:text kind:text metadata:ObjectMeta spec:batch.CronJobSpec status:batch.CronJobStatus`,
  'batch.CronJobSpec': `
    concurrencyPolicy:(Allow|Forbid|Replace) failedJobsHistoryLimit:int32 jobTemplate:batch.JobTemplateSpec
    schedule:text startingDeadlineSeconds:int64 successfulJobsHistoryLimit:int32 suspend:flag timeZone:text`,
  'batch.CronJobStatus': `
    active:[ObjectReference] lastScheduleTime:time lastSuccessfulTime:time`,
  'batch.Job': `
    apiVersion:text kind:text metadata:ObjectMeta spec:batch.JobSpec status:batch.JobStatus`,
  'batch.JobCondition': `
    lastProbeTime:time lastTransitionTime:time message:text reason:text status:text type:text`,
  'batch.JobSpec': `
    activeDeadlineSeconds:int64 backoffLimit:int32 backoffLimitPerIndex:int32 completionMode:(Indexed|NonIndexed)
    completions:int32 managedBy:text@30- manualSelector:flag maxFailedIndexes:int32 parallelism:int32
    podFailurePolicy:batch.PodFailurePolicy podReplacementPolicy:(Failed|TerminatingOrFailed) selector:LabelSelector
    successPolicy:batch.SuccessPolicy@30- suspend:flag template:PodTemplateSpec ttlSecondsAfterFinished:int32`,
  'batch.JobStatus': `
    active:int32 completedIndexes:text completionTime:time conditions:[batch.JobCondition] failed:int32
    failedIndexes:text ready:int32 startTime:time succeeded:int32 terminating:int32
    uncountedTerminatedPods:batch.UncountedTerminatedPods`,
  'batch.JobTemplateSpec': `
    metadata:ObjectMeta spec:batch.JobSpec`,
  'batch.PodFailurePolicy': `
    rules:[batch.PodFailurePolicyRule]`,
  'batch.PodFailurePolicyOnExitCodesRequirement': `
    containerName:text operator:(In|NotIn) values:[int32]`,
  'batch.PodFailurePolicyOnPodConditionsPattern': `
    status:text type:text`,
  'batch.PodFailurePolicyRule': `
    action:(Count|FailIndex|FailJob|Ignore) onExitCodes:batch.PodFailurePolicyOnExitCodesRequirement
    onPodConditions:[batch.PodFailurePolicyOnPodConditionsPattern]`,
  'batch.SuccessPolicy': `
    rules:[batch.SuccessPolicyRule]`,
  'batch.SuccessPolicyRule': `
    succeededCount:int32 succeededIndexes:text`,
  'batch.UncountedTerminatedPods': `
    failed:[text] succeeded:[text]`,
  'certificates.CertificateSigningRequest': `
    apiVersion:text kind:text metadata:ObjectMeta spec:certificates.CertificateSigningRequestSpec
    status:certificates.CertificateSigningRequestStatus`,
  'certificates.CertificateSigningRequestCondition': `
    lastTransitionTime:time lastUpdateTime:time message:text reason:text status:text type:text`,
  'certificates.CertificateSigningRequestSpec': `
    expirationSeconds:int32 extra:{[text]} groups:[text] request:base64 signerName:text uid:text
    usages:[(any|cert_sign|client_auth|code_signing|content_commitment|crl_sign|data_encipherment|decipher_only|digital_signature|email_protection|encipher_only|ipsec_end_system|ipsec_tunnel|ipsec_user|key_agreement|key_encipherment|microsoft_sgc|netscape_sgc|ocsp_signing|s/mime|server_auth|signing|timestamping)]
    username:text`,
  'certificates.CertificateSigningRequestStatus': `
    certificate:base64 conditions:[certificates.CertificateSigningRequestCondition]`,
  'certificates.v1alpha1.ClusterTrustBundle': `
    apiVersion:text kind:text metadata:ObjectMeta spec:certificates.v1alpha1.ClusterTrustBundleSpec`,
  'certificates.v1alpha1.ClusterTrustBundleSpec': `
    signerName:text trustBundle:text`,
  'certificates.v1alpha1.PodCertificateRequest': `
    apiVersion:text kind:text metadata:ObjectMeta spec:certificates.v1alpha1.PodCertificateRequestSpec
    status:certificates.v1alpha1.PodCertificateRequestStatus`,
  'certificates.v1alpha1.PodCertificateRequestSpec': `
    maxExpirationSeconds:int32 nodeName:text nodeUID:text pkixPublicKey:base64 podName:text podUID:text
    proofOfPossession:base64 serviceAccountName:text serviceAccountUID:text signerName:text`,
  'certificates.v1alpha1.PodCertificateRequestStatus': `
    beginRefreshAt:time certificateChain:text conditions:[Condition] notAfter:time notBefore:time`,
  'certificates.v1beta1.ClusterTrustBundle': `
    apiVersion:text kind:text metadata:ObjectMeta spec:certificates.v1beta1.ClusterTrustBundleSpec`,
  'certificates.v1beta1.ClusterTrustBundleSpec': `
    signerName:text trustBundle:text`,
  'coordination.Lease': `
    apiVersion:text kind:text metadata:ObjectMeta spec:coordination.LeaseSpec`,
  'coordination.LeaseSpec': `
    acquireTime:time holderIdentity:text leaseDurationSeconds:int32 leaseTransitions:int32 preferredHolder:text@31-
    renewTime:time strategy:text@31-`,
  'coordination.v1alpha1.LeaseCandidate': `
    apiVersion:text kind:text metadata:ObjectMeta spec:coordination.v1alpha1.LeaseCandidateSpec`,
  'coordination.v1alpha1.LeaseCandidateSpec': `
    binaryVersion:text emulationVersion:text leaseName:text pingTime:time preferredStrategies:[text] renewTime:time`,
  'coordination.v1alpha2.LeaseCandidate': `
    apiVersion:text kind:text metadata:ObjectMeta spec:coordination.v1alpha2.LeaseCandidateSpec`,
  'coordination.v1alpha2.LeaseCandidateSpec': `
    binaryVersion:text emulationVersion:text leaseName:text pingTime:time renewTime:time strategy:text`,
  'coordination.v1beta1.LeaseCandidate': `
    apiVersion:text kind:text metadata:ObjectMeta spec:coordination.v1beta1.LeaseCandidateSpec`,
  'coordination.v1beta1.LeaseCandidateSpec': `
    binaryVersion:text emulationVersion:text leaseName:text pingTime:time renewTime:time strategy:text`,
  'discovery.Endpoint': `
    addresses:[text] conditions:discovery.EndpointConditions deprecatedTopology:{text} hints:discovery.EndpointHints
    hostname:text nodeName:text targetRef:ObjectReference zone:text`,
  'discovery.EndpointConditions': `
    ready:flag serving:flag terminating:flag`,
  'discovery.EndpointHints': `
    forNodes:[discovery.ForNode]@33- forZones:[discovery.ForZone]`,
  'discovery.EndpointPort': `
    appProtocol:text name:text port:int32 protocol:(SCTP|TCP|UDP)`,
  'discovery.EndpointSlice': `
    addressType:(FQDN|IPv4|IPv6) apiVersion:text endpoints:[discovery.Endpoint] kind:text metadata:ObjectMeta
    ports:[discovery.EndpointPort]`,
  'discovery.ForNode': `
    name:text`,
  'discovery.ForZone': `
    name:text`,
  'events.Event': `
    action:text apiVersion:text deprecatedCount:int32 deprecatedFirstTimestamp:time deprecatedLastTimestamp:time
    deprecatedSource:EventSource eventTime:time kind:text metadata:ObjectMeta note:text reason:text
    regarding:ObjectReference related:ObjectReference reportingController:text reportingInstance:text
    series:events.EventSeries type:text`,
  'events.EventSeries': `
    count:int32 lastObservedTime:time`,
  'flowcontrol.ExemptPriorityLevelConfiguration': `
    lendablePercent:int32 nominalConcurrencyShares:int32`,
  'flowcontrol.FlowDistinguisherMethod': `
    type:text`,
  'flowcontrol.FlowSchema': `
    apiVersion:text kind:text metadata:ObjectMeta spec:flowcontrol.FlowSchemaSpec status:flowcontrol.FlowSchemaStatus`,
  'flowcontrol.FlowSchemaCondition': `
    lastTransitionTime:time message:text reason:text status:text type:text`,
  'flowcontrol.FlowSchemaSpec': `
    distinguisherMethod:flowcontrol.FlowDistinguisherMethod matchingPrecedence:int32
    priorityLevelConfiguration:flowcontrol.PriorityLevelConfigurationReference
    rules:[flowcontrol.PolicyRulesWithSubjects]`,
  'flowcontrol.FlowSchemaStatus': `
    conditions:[flowcontrol.FlowSchemaCondition]`,
  'flowcontrol.GroupSubject': `
    name:text`,
  'flowcontrol.LimitResponse': `
    queuing:flowcontrol.QueuingConfiguration type:text`,
  'flowcontrol.LimitedPriorityLevelConfiguration': `
    borrowingLimitPercent:int32 lendablePercent:int32 limitResponse:flowcontrol.LimitResponse
    nominalConcurrencyShares:int32`,
  'flowcontrol.NonResourcePolicyRule': `
    nonResourceURLs:[text] verbs:[text]`,
  'flowcontrol.PolicyRulesWithSubjects': `
    nonResourceRules:[flowcontrol.NonResourcePolicyRule] resourceRules:[flowcontrol.ResourcePolicyRule]
    subjects:[flowcontrol.Subject]`,
  'flowcontrol.PriorityLevelConfiguration': `
    apiVersion:text kind:text metadata:ObjectMeta spec:flowcontrol.PriorityLevelConfigurationSpec
    status:flowcontrol.PriorityLevelConfigurationStatus`,
  'flowcontrol.PriorityLevelConfigurationCondition': `
    lastTransitionTime:time message:text reason:text status:text type:text`,
  'flowcontrol.PriorityLevelConfigurationReference': `
    name:text`,
  'flowcontrol.PriorityLevelConfigurationSpec': `
    exempt:flowcontrol.ExemptPriorityLevelConfiguration limited:flowcontrol.LimitedPriorityLevelConfiguration
    type:text`,
  'flowcontrol.PriorityLevelConfigurationStatus': `
    conditions:[flowcontrol.PriorityLevelConfigurationCondition]`,
  'flowcontrol.QueuingConfiguration': `
    handSize:int32 queueLengthLimit:int32 queues:int32`,
  'flowcontrol.ResourcePolicyRule': `
    apiGroups:[text] clusterScope:flag namespaces:[text] resources:[text] verbs:[text]`,
  'flowcontrol.ServiceAccountSubject': `
    name:text namespace:text`,
  'flowcontrol.Subject': `
    group:flowcontrol.GroupSubject kind:text serviceAccount:flowcontrol.ServiceAccountSubject
    user:flowcontrol.UserSubject`,
  'flowcontrol.UserSubject': `
    name:text`,
  'flowcontrol.v1beta3.ExemptPriorityLevelConfiguration': `
    lendablePercent:int32 nominalConcurrencyShares:int32`,
  'flowcontrol.v1beta3.FlowDistinguisherMethod': `
    type:text`,
  'flowcontrol.v1beta3.FlowSchema': `
    apiVersion:text kind:text metadata:ObjectMeta spec:flowcontrol.v1beta3.FlowSchemaSpec
    status:flowcontrol.v1beta3.FlowSchemaStatus`,
  'flowcontrol.v1beta3.FlowSchemaCondition': `
    lastTransitionTime:time message:text reason:text status:text type:text`,
  'flowcontrol.v1beta3.FlowSchemaSpec': `
    distinguisherMethod:flowcontrol.v1beta3.FlowDistinguisherMethod matchingPrecedence:int32
    priorityLevelConfiguration:flowcontrol.v1beta3.PriorityLevelConfigurationReference
    rules:[flowcontrol.v1beta3.PolicyRulesWithSubjects]`,
  'flowcontrol.v1beta3.FlowSchemaStatus': `
    conditions:[flowcontrol.v1beta3.FlowSchemaCondition]`,
  'flowcontrol.v1beta3.GroupSubject': `
    name:text`,
  'flowcontrol.v1beta3.LimitResponse': `
    queuing:flowcontrol.v1beta3.QueuingConfiguration type:text`,
  'flowcontrol.v1beta3.LimitedPriorityLevelConfiguration': `
    borrowingLimitPercent:int32 lendablePercent:int32 limitResponse:flowcontrol.v1beta3.LimitResponse
    nominalConcurrencyShares:int32`,
  'flowcontrol.v1beta3.NonResourcePolicyRule': `
    nonResourceURLs:[text] verbs:[text]`,
  'flowcontrol.v1beta3.PolicyRulesWithSubjects': `
    nonResourceRules:[flowcontrol.v1beta3.NonResourcePolicyRule]
    resourceRules:[flowcontrol.v1beta3.ResourcePolicyRule] subjects:[flowcontrol.v1beta3.Subject]`,
  'flowcontrol.v1beta3.PriorityLevelConfiguration': `
    apiVersion:text kind:text metadata:ObjectMeta spec:flowcontrol.v1beta3.PriorityLevelConfigurationSpec
    status:flowcontrol.v1beta3.PriorityLevelConfigurationStatus`,
  'flowcontrol.v1beta3.PriorityLevelConfigurationCondition': `
    lastTransitionTime:time message:text reason:text status:text type:text`,
  'flowcontrol.v1beta3.PriorityLevelConfigurationReference': `
    name:text`,
  'flowcontrol.v1beta3.PriorityLevelConfigurationSpec': `
    exempt:flowcontrol.v1beta3.ExemptPriorityLevelConfiguration
    limited:flowcontrol.v1beta3.LimitedPriorityLevelConfiguration type:text`,
  'flowcontrol.v1beta3.PriorityLevelConfigurationStatus': `
    conditions:[flowcontrol.v1beta3.PriorityLevelConfigurationCondition]`,
  'flowcontrol.v1beta3.QueuingConfiguration': `
    handSize:int32 queueLengthLimit:int32 queues:int32`,
  'flowcontrol.v1beta3.ResourcePolicyRule': `
    apiGroups:[text] clusterScope:flag namespaces:[text] resources:[text] verbs:[text]`,
  'flowcontrol.v1beta3.ServiceAccountSubject': `
    name:text namespace:text`,
  'flowcontrol.v1beta3.Subject': `
    group:flowcontrol.v1beta3.GroupSubject kind:text serviceAccount:flowcontrol.v1beta3.ServiceAccountSubject
    user:flowcontrol.v1beta3.UserSubject`,
  'flowcontrol.v1beta3.UserSubject': `
    name:text`,
  'networking.HTTPIngressPath': `
    backend:networking.IngressBackend path:text pathType:(Exact|ImplementationSpecific|Prefix)`,
  'networking.HTTPIngressRuleValue': `
    paths:[networking.HTTPIngressPath]`,
  'networking.IPAddress': `
    apiVersion:text kind:text metadata:ObjectMeta spec:networking.IPAddressSpec`,
  'networking.IPAddressSpec': `
    parentRef:networking.ParentReference`,
  'networking.IPBlock': `
    cidr:text except:[text]`,
  'networking.Ingress': `
    apiVersion:text kind:text metadata:ObjectMeta spec:networking.IngressSpec status:networking.IngressStatus`,
  'networking.IngressBackend': `
    resource:TypedLocalObjectReference service:networking.IngressServiceBackend`,
  'networking.IngressClass': `
    apiVersion:text kind:text metadata:ObjectMeta spec:networking.IngressClassSpec`,
  'networking.IngressClassParametersReference': `
    apiGroup:text kind:text name:text namespace:text scope:text`,
  'networking.IngressClassSpec': `
    controller:text parameters:networking.IngressClassParametersReference`,
  'networking.IngressLoadBalancerIngress': `
    hostname:text ip:text ports:[networking.IngressPortStatus]`,
  'networking.IngressLoadBalancerStatus': `
    ingress:[networking.IngressLoadBalancerIngress]`,
  'networking.IngressPortStatus': `
    error:text port:int32 protocol:(SCTP|TCP|UDP)`,
  'networking.IngressRule': `
    host:text http:networking.HTTPIngressRuleValue`,
  'networking.IngressServiceBackend': `
    name:text port:networking.ServiceBackendPort`,
  'networking.IngressSpec': `
    defaultBackend:networking.IngressBackend ingressClassName:text rules:[networking.IngressRule]
    tls:[networking.IngressTLS]`,
  'networking.IngressStatus': `
    loadBalancer:networking.IngressLoadBalancerStatus`,
  'networking.IngressTLS': `
    hosts:[text] secretName:text`,
  'networking.NetworkPolicy': `
    apiVersion:text kind:text metadata:ObjectMeta spec:networking.NetworkPolicySpec`,
  'networking.NetworkPolicyEgressRule': `
    ports:[networking.NetworkPolicyPort] to:[networking.NetworkPolicyPeer]`,
  'networking.NetworkPolicyIngressRule': `
    from:[networking.NetworkPolicyPeer] ports:[networking.NetworkPolicyPort]`,
  'networking.NetworkPolicyPeer': `
    ipBlock:networking.IPBlock namespaceSelector:LabelSelector podSelector:LabelSelector`,
  'networking.NetworkPolicyPort': `
    endPort:int32 port:intOrText protocol:(SCTP|TCP|UDP)`,
  'networking.NetworkPolicySpec': `
    egress:[networking.NetworkPolicyEgressRule] ingress:[networking.NetworkPolicyIngressRule]
    podSelector:LabelSelector policyTypes:[(Egress|Ingress)]`,
  'networking.ParentReference': `
    group:text name:text namespace:text resource:text`,
  'networking.ServiceBackendPort': `
    name:text number:int32`,
  'networking.ServiceCIDR': `
    apiVersion:text kind:text metadata:ObjectMeta spec:networking.ServiceCIDRSpec status:networking.ServiceCIDRStatus`,
  'networking.ServiceCIDRSpec': `
    cidrs:[text]`,
  'networking.ServiceCIDRStatus': `
    conditions:[Condition]`,
  'networking.v1alpha1.IPAddress': `
    apiVersion:text kind:text metadata:ObjectMeta spec:networking.v1alpha1.IPAddressSpec`,
  'networking.v1alpha1.IPAddressSpec': `
    parentRef:networking.v1alpha1.ParentReference`,
  'networking.v1alpha1.ParentReference': `
    group:text name:text namespace:text resource:text`,
  'networking.v1alpha1.ServiceCIDR': `
    apiVersion:text kind:text metadata:ObjectMeta spec:networking.v1alpha1.ServiceCIDRSpec
    status:networking.v1alpha1.ServiceCIDRStatus`,
  'networking.v1alpha1.ServiceCIDRSpec': `
    cidrs:[text]`,
  'networking.v1alpha1.ServiceCIDRStatus': `
    conditions:[Condition]`,
  'networking.v1beta1.IPAddress': `
    apiVersion:text kind:text metadata:ObjectMeta spec:networking.v1beta1.IPAddressSpec`,
  'networking.v1beta1.IPAddressSpec': `
    parentRef:networking.v1beta1.ParentReference`,
  'networking.v1beta1.ParentReference': `
    group:text name:text namespace:text resource:text`,
  'networking.v1beta1.ServiceCIDR': `
    apiVersion:text kind:text metadata:ObjectMeta spec:networking.v1beta1.ServiceCIDRSpec
    status:networking.v1beta1.ServiceCIDRStatus`,
  'networking.v1beta1.ServiceCIDRSpec': `
    cidrs:[text]`,
  'networking.v1beta1.ServiceCIDRStatus': `
    conditions:[Condition]`,
  'node.Overhead': `
    podFixed:{quantity}`,
  'node.RuntimeClass': `
    apiVersion:text handler:text kind:text metadata:ObjectMeta overhead:node.Overhead scheduling:node.Scheduling`,
  'node.Scheduling': `
    nodeSelector:{text} tolerations:[Toleration]`,
  'policy.PodDisruptionBudget': `
    apiVersion:text kind:text metadata:ObjectMeta spec:policy.PodDisruptionBudgetSpec
    status:policy.PodDisruptionBudgetStatus`,
  'policy.PodDisruptionBudgetSpec': `
    maxUnavailable:intOrText minAvailable:intOrText selector:LabelSelector
    unhealthyPodEvictionPolicy:(AlwaysAllow|IfHealthyBudget)`,
  'policy.PodDisruptionBudgetStatus': `
    conditions:[Condition] currentHealthy:int32 desiredHealthy:int32 disruptedPods:{time} disruptionsAllowed:int32
    expectedPods:int32 observedGeneration:int64`,
  'rbac.AggregationRule': `
    clusterRoleSelectors:[LabelSelector]`,
  'rbac.ClusterRole': `
    aggregationRule:rbac.AggregationRule apiVersion:text kind:text metadata:ObjectMeta rules:[rbac.PolicyRule]`,
  'rbac.ClusterRoleBinding': `
    apiVersion:text kind:text metadata:ObjectMeta roleRef:rbac.RoleRef subjects:[rbac.Subject]`,
  'rbac.PolicyRule': `
    apiGroups:[text] nonResourceURLs:[text] resourceNames:[text] resources:[text] verbs:[text]`,
  'rbac.Role': `
    apiVersion:text kind:text metadata:ObjectMeta rules:[rbac.PolicyRule]`,
  'rbac.RoleBinding': `
    apiVersion:text kind:text metadata:ObjectMeta roleRef:rbac.RoleRef subjects:[rbac.Subject]`,
  'rbac.RoleRef': `
    apiGroup:text kind:text name:text`,
  'rbac.Subject': `
    apiGroup:text kind:text name:text namespace:text`,
  'resource.AllocatedDeviceStatus': `
    conditions:[Condition] data:any device:text driver:text networkData:resource.NetworkDeviceData pool:text
    shareID:text`,
  'resource.AllocationResult': `
    allocationTimestamp:time devices:resource.DeviceAllocationResult nodeSelector:NodeSelector`,
  'resource.CELDeviceSelector': `
    expression:text`,
  'resource.CapacityRequestPolicy': `
    default:quantity validRange:resource.CapacityRequestPolicyRange validValues:[quantity]`,
  'resource.CapacityRequestPolicyRange': `
    max:quantity min:quantity step:quantity`,
  'resource.CapacityRequirements': `
    requests:{quantity}`,
  'resource.Counter': `
    value:quantity`,
  'resource.CounterSet': `
    counters:{resource.Counter} name:text`,
  'resource.Device': `
    allNodes:flag allowMultipleAllocations:flag attributes:{resource.DeviceAttribute} bindingConditions:[text]
    bindingFailureConditions:[text] bindsToNode:flag capacity:{resource.DeviceCapacity}
    consumesCounters:[resource.DeviceCounterConsumption] name:text nodeName:text nodeSelector:NodeSelector
    taints:[resource.DeviceTaint]`,
  'resource.DeviceAllocationConfiguration': `
    opaque:resource.OpaqueDeviceConfiguration requests:[text] source:text`,
  'resource.DeviceAllocationResult': `
    config:[resource.DeviceAllocationConfiguration] results:[resource.DeviceRequestAllocationResult]`,
  'resource.DeviceAttribute': `
    bool:flag int:int64 string:text version:text`,
  'resource.DeviceCapacity': `
    requestPolicy:resource.CapacityRequestPolicy value:quantity`,
  'resource.DeviceClaim': `
    config:[resource.DeviceClaimConfiguration] constraints:[resource.DeviceConstraint]
    requests:[resource.DeviceRequest]`,
  'resource.DeviceClaimConfiguration': `
    opaque:resource.OpaqueDeviceConfiguration requests:[text]`,
  'resource.DeviceClass': `
    apiVersion:text kind:text metadata:ObjectMeta spec:resource.DeviceClassSpec`,
  'resource.DeviceClassConfiguration': `
    opaque:resource.OpaqueDeviceConfiguration`,
  'resource.DeviceClassSpec': `
    config:[resource.DeviceClassConfiguration] extendedResourceName:text selectors:[resource.DeviceSelector]`,
  'resource.DeviceConstraint': `
    distinctAttribute:text matchAttribute:text requests:[text]`,
  'resource.DeviceCounterConsumption': `
    counterSet:text counters:{resource.Counter}`,
  'resource.DeviceRequest': `
    exactly:resource.ExactDeviceRequest firstAvailable:[resource.DeviceSubRequest] name:text`,
  'resource.DeviceRequestAllocationResult': `
    adminAccess:flag bindingConditions:[text] bindingFailureConditions:[text] consumedCapacity:{quantity} device:text
    driver:text pool:text request:text shareID:text tolerations:[resource.DeviceToleration]`,
  'resource.DeviceSelector': `
    cel:resource.CELDeviceSelector`,
  'resource.DeviceSubRequest': `
    allocationMode:text capacity:resource.CapacityRequirements count:int64 deviceClassName:text name:text
    selectors:[resource.DeviceSelector] tolerations:[resource.DeviceToleration]`,
  'resource.DeviceTaint': `
    effect:(NoExecute|NoSchedule) key:text timeAdded:time value:text`,
  'resource.DeviceToleration': `
    effect:(NoExecute|NoSchedule) key:text operator:(Equal|Exists) tolerationSeconds:int64 value:text`,
  'resource.ExactDeviceRequest': `
    adminAccess:flag allocationMode:text capacity:resource.CapacityRequirements count:int64 deviceClassName:text
    selectors:[resource.DeviceSelector] tolerations:[resource.DeviceToleration]`,
  'resource.NetworkDeviceData': `
    hardwareAddress:text interfaceName:text ips:[text]`,
  'resource.OpaqueDeviceConfiguration': `
    driver:text parameters:any`,
  'resource.ResourceClaim': `
    apiVersion:text kind:text metadata:ObjectMeta spec:resource.ResourceClaimSpec status:resource.ResourceClaimStatus`,
  'resource.ResourceClaimConsumerReference': `
    apiGroup:text name:text resource:text uid:text`,
  'resource.ResourceClaimSpec': `
    devices:resource.DeviceClaim`,
  'resource.ResourceClaimStatus': `
    allocation:resource.AllocationResult devices:[resource.AllocatedDeviceStatus]
    reservedFor:[resource.ResourceClaimConsumerReference]`,
  'resource.ResourceClaimTemplate': `
    apiVersion:text kind:text metadata:ObjectMeta spec:resource.ResourceClaimTemplateSpec`,
  'resource.ResourceClaimTemplateSpec': `
    metadata:ObjectMeta spec:resource.ResourceClaimSpec`,
  'resource.ResourcePool': `
    generation:int64 name:text resourceSliceCount:int64`,
  'resource.ResourceSlice': `
    apiVersion:text kind:text metadata:ObjectMeta spec:resource.ResourceSliceSpec`,
  'resource.ResourceSliceSpec': `
    allNodes:flag devices:[resource.Device] driver:text nodeName:text nodeSelector:NodeSelector
    perDeviceNodeSelection:flag pool:resource.ResourcePool sharedCounters:[resource.CounterSet]`,
  'resource.v1alpha2.AllocationResult': `
    availableOnNodes:NodeSelector resourceHandles:[resource.v1alpha2.ResourceHandle] shareable:flag`,
  'resource.v1alpha2.DriverAllocationResult': `
    namedResources:resource.v1alpha2.NamedResourcesAllocationResult vendorRequestParameters:any`,
  'resource.v1alpha2.DriverRequests': `
    driverName:text requests:[resource.v1alpha2.ResourceRequest] vendorParameters:any`,
  'resource.v1alpha2.NamedResourcesAllocationResult': `
    name:text`,
  'resource.v1alpha2.NamedResourcesAttribute': `
    bool:flag int:int64 intSlice:resource.v1alpha2.NamedResourcesIntSlice name:text quantity:quantity string:text
    stringSlice:resource.v1alpha2.NamedResourcesStringSlice version:text`,
  'resource.v1alpha2.NamedResourcesFilter': `
    selector:text`,
  'resource.v1alpha2.NamedResourcesInstance': `
    attributes:[resource.v1alpha2.NamedResourcesAttribute] name:text`,
  'resource.v1alpha2.NamedResourcesIntSlice': `
    ints:[int64]`,
  'resource.v1alpha2.NamedResourcesRequest': `
    selector:text`,
  'resource.v1alpha2.NamedResourcesResources': `
    instances:[resource.v1alpha2.NamedResourcesInstance]`,
  'resource.v1alpha2.NamedResourcesStringSlice': `
    strings:[text]`,
  'resource.v1alpha2.PodSchedulingContext': `
    apiVersion:text kind:text metadata:ObjectMeta spec:resource.v1alpha2.PodSchedulingContextSpec
    status:resource.v1alpha2.PodSchedulingContextStatus`,
  'resource.v1alpha2.PodSchedulingContextSpec': `
    potentialNodes:[text] selectedNode:text`,
  'resource.v1alpha2.PodSchedulingContextStatus': `
    resourceClaims:[resource.v1alpha2.ResourceClaimSchedulingStatus]`,
  'resource.v1alpha2.ResourceClaim': `
    apiVersion:text kind:text metadata:ObjectMeta spec:resource.v1alpha2.ResourceClaimSpec
    status:resource.v1alpha2.ResourceClaimStatus`,
  'resource.v1alpha2.ResourceClaimConsumerReference': `
    apiGroup:text name:text resource:text uid:text`,
  'resource.v1alpha2.ResourceClaimParameters': `
    apiVersion:text driverRequests:[resource.v1alpha2.DriverRequests]
    generatedFrom:resource.v1alpha2.ResourceClaimParametersReference kind:text metadata:ObjectMeta shareable:flag`,
  'resource.v1alpha2.ResourceClaimParametersReference': `
    apiGroup:text kind:text name:text`,
  'resource.v1alpha2.ResourceClaimSchedulingStatus': `
    name:text unsuitableNodes:[text]`,
  'resource.v1alpha2.ResourceClaimSpec': `
    allocationMode:text parametersRef:resource.v1alpha2.ResourceClaimParametersReference resourceClassName:text`,
  'resource.v1alpha2.ResourceClaimStatus': `
    allocation:resource.v1alpha2.AllocationResult deallocationRequested:flag driverName:text
    reservedFor:[resource.v1alpha2.ResourceClaimConsumerReference]`,
  'resource.v1alpha2.ResourceClaimTemplate': `
    apiVersion:text kind:text metadata:ObjectMeta spec:resource.v1alpha2.ResourceClaimTemplateSpec`,
  'resource.v1alpha2.ResourceClaimTemplateSpec': `
    metadata:ObjectMeta spec:resource.v1alpha2.ResourceClaimSpec`,
  'resource.v1alpha2.ResourceClass': `
    apiVersion:text driverName:text kind:text metadata:ObjectMeta
    parametersRef:resource.v1alpha2.ResourceClassParametersReference structuredParameters:flag@30-
    suitableNodes:NodeSelector`,
  'resource.v1alpha2.ResourceClassParameters': `
    apiVersion:text filters:[resource.v1alpha2.ResourceFilter]
    generatedFrom:resource.v1alpha2.ResourceClassParametersReference kind:text metadata:ObjectMeta
    vendorParameters:[resource.v1alpha2.VendorParameters]`,
  'resource.v1alpha2.ResourceClassParametersReference': `
    apiGroup:text kind:text name:text namespace:text`,
  'resource.v1alpha2.ResourceFilter': `
    driverName:text namedResources:resource.v1alpha2.NamedResourcesFilter`,
  'resource.v1alpha2.ResourceHandle': `
    data:text driverName:text structuredData:resource.v1alpha2.StructuredResourceHandle@30-`,
  'resource.v1alpha2.ResourceRequest': `
    namedResources:resource.v1alpha2.NamedResourcesRequest vendorParameters:any`,
  'resource.v1alpha2.ResourceSlice': `
    apiVersion:text driverName:text kind:text metadata:ObjectMeta
    namedResources:resource.v1alpha2.NamedResourcesResources nodeName:text`,
  'resource.v1alpha2.StructuredResourceHandle': `
    nodeName:text results:[resource.v1alpha2.DriverAllocationResult] vendorClaimParameters:any
    vendorClassParameters:any`,
  'resource.v1alpha2.VendorParameters': `
    driverName:text parameters:any`,
  'resource.v1alpha3.AllocatedDeviceStatus': `
    conditions:[Condition] data:any device:text driver:text networkData:resource.v1alpha3.NetworkDeviceData pool:text`,
  'resource.v1alpha3.AllocationResult': `
    controller:text@-31 devices:resource.v1alpha3.DeviceAllocationResult nodeSelector:NodeSelector`,
  'resource.v1alpha3.BasicDevice': `
    allNodes:flag@33- attributes:{resource.v1alpha3.DeviceAttribute} capacity:{quantity}
    consumesCounters:[resource.v1alpha3.DeviceCounterConsumption]@33- nodeName:text@33- nodeSelector:NodeSelector@33-
    taints:[resource.v1alpha3.DeviceTaint]@33-`,
  'resource.v1alpha3.CELDeviceSelector': `
    expression:text`,
  'resource.v1alpha3.Counter': `
    value:quantity`,
  'resource.v1alpha3.CounterSet': `
    counters:{resource.v1alpha3.Counter} name:text`,
  'resource.v1alpha3.Device': `
    basic:resource.v1alpha3.BasicDevice name:text`,
  'resource.v1alpha3.DeviceAllocationConfiguration': `
    opaque:resource.v1alpha3.OpaqueDeviceConfiguration requests:[text] source:text`,
  'resource.v1alpha3.DeviceAllocationResult': `
    config:[resource.v1alpha3.DeviceAllocationConfiguration] results:[resource.v1alpha3.DeviceRequestAllocationResult]`,
  'resource.v1alpha3.DeviceAttribute': `
    bool:flag int:int64 string:text version:text`,
  'resource.v1alpha3.DeviceClaim': `
    config:[resource.v1alpha3.DeviceClaimConfiguration] constraints:[resource.v1alpha3.DeviceConstraint]
    requests:[resource.v1alpha3.DeviceRequest]`,
  'resource.v1alpha3.DeviceClaimConfiguration': `
    opaque:resource.v1alpha3.OpaqueDeviceConfiguration requests:[text]`,
  'resource.v1alpha3.DeviceClass': `
    apiVersion:text kind:text metadata:ObjectMeta spec:resource.v1alpha3.DeviceClassSpec`,
  'resource.v1alpha3.DeviceClassConfiguration': `
    opaque:resource.v1alpha3.OpaqueDeviceConfiguration`,
  'resource.v1alpha3.DeviceClassSpec': `
    config:[resource.v1alpha3.DeviceClassConfiguration] selectors:[resource.v1alpha3.DeviceSelector]
    suitableNodes:NodeSelector@-31`,
  'resource.v1alpha3.DeviceConstraint': `
    matchAttribute:text requests:[text]`,
  'resource.v1alpha3.DeviceCounterConsumption': `
    counterSet:text counters:{resource.v1alpha3.Counter}`,
  'resource.v1alpha3.DeviceRequest': `
    adminAccess:flag allocationMode:text count:int64 deviceClassName:text
    firstAvailable:[resource.v1alpha3.DeviceSubRequest]@33- name:text selectors:[resource.v1alpha3.DeviceSelector]
    tolerations:[resource.v1alpha3.DeviceToleration]@33-`,
  'resource.v1alpha3.DeviceRequestAllocationResult': `
    adminAccess:flag@32- device:text driver:text pool:text request:text
    tolerations:[resource.v1alpha3.DeviceToleration]@33-`,
  'resource.v1alpha3.DeviceSelector': `
    cel:resource.v1alpha3.CELDeviceSelector`,
  'resource.v1alpha3.DeviceSubRequest': `
    allocationMode:text count:int64 deviceClassName:text name:text selectors:[resource.v1alpha3.DeviceSelector]
    tolerations:[resource.v1alpha3.DeviceToleration]`,
  'resource.v1alpha3.DeviceTaint': `
    effect:(NoExecute|NoSchedule) key:text timeAdded:time value:text`,
  'resource.v1alpha3.DeviceTaintRule': `
    apiVersion:text kind:text metadata:ObjectMeta spec:resource.v1alpha3.DeviceTaintRuleSpec`,
  'resource.v1alpha3.DeviceTaintRuleSpec': `
    deviceSelector:resource.v1alpha3.DeviceTaintSelector taint:resource.v1alpha3.DeviceTaint`,
  'resource.v1alpha3.DeviceTaintSelector': `
    device:text deviceClassName:text driver:text pool:text selectors:[resource.v1alpha3.DeviceSelector]`,
  'resource.v1alpha3.DeviceToleration': `
    effect:(NoExecute|NoSchedule) key:text operator:(Equal|Exists) tolerationSeconds:int64 value:text`,
  'resource.v1alpha3.NetworkDeviceData': `
    hardwareAddress:text interfaceName:text ips:[text]`,
  'resource.v1alpha3.OpaqueDeviceConfiguration': `
    driver:text parameters:any`,
  'resource.v1alpha3.PodSchedulingContext': `
    apiVersion:text kind:text metadata:ObjectMeta spec:resource.v1alpha3.PodSchedulingContextSpec
    status:resource.v1alpha3.PodSchedulingContextStatus`,
  'resource.v1alpha3.PodSchedulingContextSpec': `
    potentialNodes:[text] selectedNode:text`,
  'resource.v1alpha3.PodSchedulingContextStatus': `
    resourceClaims:[resource.v1alpha3.ResourceClaimSchedulingStatus]`,
  'resource.v1alpha3.ResourceClaim': `
    apiVersion:text kind:text metadata:ObjectMeta spec:resource.v1alpha3.ResourceClaimSpec
    status:resource.v1alpha3.ResourceClaimStatus`,
  'resource.v1alpha3.ResourceClaimConsumerReference': `
    apiGroup:text name:text resource:text uid:text`,
  'resource.v1alpha3.ResourceClaimSchedulingStatus': `
    name:text unsuitableNodes:[text]`,
  'resource.v1alpha3.ResourceClaimSpec': `
    controller:text@-31 devices:resource.v1alpha3.DeviceClaim`,
  'resource.v1alpha3.ResourceClaimStatus': `
    allocation:resource.v1alpha3.AllocationResult deallocationRequested:flag@-31
    devices:[resource.v1alpha3.AllocatedDeviceStatus]@32-
    reservedFor:[resource.v1alpha3.ResourceClaimConsumerReference]`,
  'resource.v1alpha3.ResourceClaimTemplate': `
    apiVersion:text kind:text metadata:ObjectMeta spec:resource.v1alpha3.ResourceClaimTemplateSpec`,
  'resource.v1alpha3.ResourceClaimTemplateSpec': `
    metadata:ObjectMeta spec:resource.v1alpha3.ResourceClaimSpec`,
  'resource.v1alpha3.ResourcePool': `
    generation:int64 name:text resourceSliceCount:int64`,
  'resource.v1alpha3.ResourceSlice': `
    apiVersion:text kind:text metadata:ObjectMeta spec:resource.v1alpha3.ResourceSliceSpec`,
  'resource.v1alpha3.ResourceSliceSpec': `
    allNodes:flag devices:[resource.v1alpha3.Device] driver:text nodeName:text nodeSelector:NodeSelector
    perDeviceNodeSelection:flag@33- pool:resource.v1alpha3.ResourcePool
    sharedCounters:[resource.v1alpha3.CounterSet]@33-`,
  'resource.v1beta1.AllocatedDeviceStatus': `
    conditions:[Condition] data:any device:text driver:text networkData:resource.v1beta1.NetworkDeviceData pool:text
    shareID:text@34-`,
  'resource.v1beta1.AllocationResult': `
    allocationTimestamp:time@34- devices:resource.v1beta1.DeviceAllocationResult nodeSelector:NodeSelector`,
  'resource.v1beta1.BasicDevice': `
    allNodes:flag@33- allowMultipleAllocations:flag@34- attributes:{resource.v1beta1.DeviceAttribute}
    bindingConditions:[text]@34- bindingFailureConditions:[text]@34- bindsToNode:flag@34-
    capacity:{resource.v1beta1.DeviceCapacity} consumesCounters:[resource.v1beta1.DeviceCounterConsumption]@33-
    nodeName:text@33- nodeSelector:NodeSelector@33- taints:[resource.v1beta1.DeviceTaint]@33-`,
  'resource.v1beta1.CELDeviceSelector': `
    expression:text`,
  'resource.v1beta1.CapacityRequestPolicy': `
    default:quantity validRange:resource.v1beta1.CapacityRequestPolicyRange validValues:[quantity]`,
  'resource.v1beta1.CapacityRequestPolicyRange': `
    max:quantity min:quantity step:quantity`,
  'resource.v1beta1.CapacityRequirements': `
    requests:{quantity}`,
  'resource.v1beta1.Counter': `
    value:quantity`,
  'resource.v1beta1.CounterSet': `
    counters:{resource.v1beta1.Counter} name:text`,
  'resource.v1beta1.Device': `
    basic:resource.v1beta1.BasicDevice name:text`,
  'resource.v1beta1.DeviceAllocationConfiguration': `
    opaque:resource.v1beta1.OpaqueDeviceConfiguration requests:[text] source:text`,
  'resource.v1beta1.DeviceAllocationResult': `
    config:[resource.v1beta1.DeviceAllocationConfiguration] results:[resource.v1beta1.DeviceRequestAllocationResult]`,
  'resource.v1beta1.DeviceAttribute': `
    bool:flag int:int64 string:text version:text`,
  'resource.v1beta1.DeviceCapacity': `
    requestPolicy:resource.v1beta1.CapacityRequestPolicy@34- value:quantity`,
  'resource.v1beta1.DeviceClaim': `
    config:[resource.v1beta1.DeviceClaimConfiguration] constraints:[resource.v1beta1.DeviceConstraint]
    requests:[resource.v1beta1.DeviceRequest]`,
  'resource.v1beta1.DeviceClaimConfiguration': `
    opaque:resource.v1beta1.OpaqueDeviceConfiguration requests:[text]`,
  'resource.v1beta1.DeviceClass': `
    apiVersion:text kind:text metadata:ObjectMeta spec:resource.v1beta1.DeviceClassSpec`,
  'resource.v1beta1.DeviceClassConfiguration': `
    opaque:resource.v1beta1.OpaqueDeviceConfiguration`,
  'resource.v1beta1.DeviceClassSpec': `
    config:[resource.v1beta1.DeviceClassConfiguration] extendedResourceName:text@34-
    selectors:[resource.v1beta1.DeviceSelector]`,
  'resource.v1beta1.DeviceConstraint': `
    distinctAttribute:text@34- matchAttribute:text requests:[text]`,
  'resource.v1beta1.DeviceCounterConsumption': `
    counterSet:text counters:{resource.v1beta1.Counter}`,
  'resource.v1beta1.DeviceRequest': `
    adminAccess:flag allocationMode:text capacity:resource.v1beta1.CapacityRequirements@34- count:int64
    deviceClassName:text firstAvailable:[resource.v1beta1.DeviceSubRequest]@33- name:text
    selectors:[resource.v1beta1.DeviceSelector] tolerations:[resource.v1beta1.DeviceToleration]@33-`,
  'resource.v1beta1.DeviceRequestAllocationResult': `
    adminAccess:flag bindingConditions:[text]@34- bindingFailureConditions:[text]@34- consumedCapacity:{quantity}@34-
    device:text driver:text pool:text request:text shareID:text@34-
    tolerations:[resource.v1beta1.DeviceToleration]@33-`,
  'resource.v1beta1.DeviceSelector': `
    cel:resource.v1beta1.CELDeviceSelector`,
  'resource.v1beta1.DeviceSubRequest': `
    allocationMode:text capacity:resource.v1beta1.CapacityRequirements@34- count:int64 deviceClassName:text name:text
    selectors:[resource.v1beta1.DeviceSelector] tolerations:[resource.v1beta1.DeviceToleration]`,
  'resource.v1beta1.DeviceTaint': `
    effect:(NoExecute|NoSchedule) key:text timeAdded:time value:text`,
  'resource.v1beta1.DeviceToleration': `
    effect:(NoExecute|NoSchedule) key:text operator:(Equal|Exists) tolerationSeconds:int64 value:text`,
  'resource.v1beta1.NetworkDeviceData': `
    hardwareAddress:text interfaceName:text ips:[text]`,
  'resource.v1beta1.OpaqueDeviceConfiguration': `
    driver:text parameters:any`,
  'resource.v1beta1.ResourceClaim': `
    apiVersion:text kind:text metadata:ObjectMeta spec:resource.v1beta1.ResourceClaimSpec
    status:resource.v1beta1.ResourceClaimStatus`,
  'resource.v1beta1.ResourceClaimConsumerReference': `
    apiGroup:text name:text resource:text uid:text`,
  'resource.v1beta1.ResourceClaimSpec': `
    devices:resource.v1beta1.DeviceClaim`,
  'resource.v1beta1.ResourceClaimStatus': `
    allocation:resource.v1beta1.AllocationResult devices:[resource.v1beta1.AllocatedDeviceStatus]
    reservedFor:[resource.v1beta1.ResourceClaimConsumerReference]`,
  'resource.v1beta1.ResourceClaimTemplate': `
    apiVersion:text kind:text metadata:ObjectMeta spec:resource.v1beta1.ResourceClaimTemplateSpec`,
  'resource.v1beta1.ResourceClaimTemplateSpec': `
    metadata:ObjectMeta spec:resource.v1beta1.ResourceClaimSpec`,
  'resource.v1beta1.ResourcePool': `
    generation:int64 name:text resourceSliceCount:int64`,
  'resource.v1beta1.ResourceSlice': `
    apiVersion:text kind:text metadata:ObjectMeta spec:resource.v1beta1.ResourceSliceSpec`,
  'resource.v1beta1.ResourceSliceSpec': `
    allNodes:flag devices:[resource.v1beta1.Device] driver:text nodeName:text nodeSelector:NodeSelector
    perDeviceNodeSelection:flag@33- pool:resource.v1beta1.ResourcePool
    sharedCounters:[resource.v1beta1.CounterSet]@33-`,
  'resource.v1beta2.AllocatedDeviceStatus': `
    conditions:[Condition] data:any device:text driver:text networkData:resource.v1beta2.NetworkDeviceData pool:text
    shareID:text@34-`,
  'resource.v1beta2.AllocationResult': `
    allocationTimestamp:time@34- devices:resource.v1beta2.DeviceAllocationResult nodeSelector:NodeSelector`,
  'resource.v1beta2.CELDeviceSelector': `
    expression:text`,
  'resource.v1beta2.CapacityRequestPolicy': `
    default:quantity validRange:resource.v1beta2.CapacityRequestPolicyRange validValues:[quantity]`,
  'resource.v1beta2.CapacityRequestPolicyRange': `
    max:quantity min:quantity step:quantity`,
  'resource.v1beta2.CapacityRequirements': `
    requests:{quantity}`,
  'resource.v1beta2.Counter': `
    value:quantity`,
  'resource.v1beta2.CounterSet': `
    counters:{resource.v1beta2.Counter} name:text`,
  'resource.v1beta2.Device': `
    allNodes:flag allowMultipleAllocations:flag@34- attributes:{resource.v1beta2.DeviceAttribute}
    bindingConditions:[text]@34- bindingFailureConditions:[text]@34- bindsToNode:flag@34-
    capacity:{resource.v1beta2.DeviceCapacity} consumesCounters:[resource.v1beta2.DeviceCounterConsumption] name:text
    nodeName:text nodeSelector:NodeSelector taints:[resource.v1beta2.DeviceTaint]`,
  'resource.v1beta2.DeviceAllocationConfiguration': `
    opaque:resource.v1beta2.OpaqueDeviceConfiguration requests:[text] source:text`,
  'resource.v1beta2.DeviceAllocationResult': `
    config:[resource.v1beta2.DeviceAllocationConfiguration] results:[resource.v1beta2.DeviceRequestAllocationResult]`,
  'resource.v1beta2.DeviceAttribute': `
    bool:flag int:int64 string:text version:text`,
  'resource.v1beta2.DeviceCapacity': `
    requestPolicy:resource.v1beta2.CapacityRequestPolicy@34- value:quantity`,
  'resource.v1beta2.DeviceClaim': `
    config:[resource.v1beta2.DeviceClaimConfiguration] constraints:[resource.v1beta2.DeviceConstraint]
    requests:[resource.v1beta2.DeviceRequest]`,
  'resource.v1beta2.DeviceClaimConfiguration': `
    opaque:resource.v1beta2.OpaqueDeviceConfiguration requests:[text]`,
  'resource.v1beta2.DeviceClass': `
    apiVersion:text kind:text metadata:ObjectMeta spec:resource.v1beta2.DeviceClassSpec`,
  'resource.v1beta2.DeviceClassConfiguration': `
    opaque:resource.v1beta2.OpaqueDeviceConfiguration`,
  'resource.v1beta2.DeviceClassSpec': `
    config:[resource.v1beta2.DeviceClassConfiguration] extendedResourceName:text@34-
    selectors:[resource.v1beta2.DeviceSelector]`,
  'resource.v1beta2.DeviceConstraint': `
    distinctAttribute:text@34- matchAttribute:text requests:[text]`,
  'resource.v1beta2.DeviceCounterConsumption': `
    counterSet:text counters:{resource.v1beta2.Counter}`,
  'resource.v1beta2.DeviceRequest': `
    exactly:resource.v1beta2.ExactDeviceRequest firstAvailable:[resource.v1beta2.DeviceSubRequest] name:text`,
  'resource.v1beta2.DeviceRequestAllocationResult': `
    adminAccess:flag bindingConditions:[text]@34- bindingFailureConditions:[text]@34- consumedCapacity:{quantity}@34-
    device:text driver:text pool:text request:text shareID:text@34- tolerations:[resource.v1beta2.DeviceToleration]`,
  'resource.v1beta2.DeviceSelector': `
    cel:resource.v1beta2.CELDeviceSelector`,
  'resource.v1beta2.DeviceSubRequest': `
    allocationMode:text capacity:resource.v1beta2.CapacityRequirements@34- count:int64 deviceClassName:text name:text
    selectors:[resource.v1beta2.DeviceSelector] tolerations:[resource.v1beta2.DeviceToleration]`,
  'resource.v1beta2.DeviceTaint': `
    effect:(NoExecute|NoSchedule) key:text timeAdded:time value:text`,
  'resource.v1beta2.DeviceToleration': `
    effect:(NoExecute|NoSchedule) key:text operator:(Equal|Exists) tolerationSeconds:int64 value:text`,
  'resource.v1beta2.ExactDeviceRequest': `
    adminAccess:flag allocationMode:text capacity:resource.v1beta2.CapacityRequirements@34- count:int64
    deviceClassName:text selectors:[resource.v1beta2.DeviceSelector] tolerations:[resource.v1beta2.DeviceToleration]`,
  'resource.v1beta2.NetworkDeviceData': `
    hardwareAddress:text interfaceName:text ips:[text]`,
  'resource.v1beta2.OpaqueDeviceConfiguration': `
    driver:text parameters:any`,
  'resource.v1beta2.ResourceClaim': `
    apiVersion:text kind:text metadata:ObjectMeta spec:resource.v1beta2.ResourceClaimSpec
    status:resource.v1beta2.ResourceClaimStatus`,
  'resource.v1beta2.ResourceClaimConsumerReference': `
    apiGroup:text name:text resource:text uid:text`,
  'resource.v1beta2.ResourceClaimSpec': `
    devices:resource.v1beta2.DeviceClaim`,
  'resource.v1beta2.ResourceClaimStatus': `
    allocation:resource.v1beta2.AllocationResult devices:[resource.v1beta2.AllocatedDeviceStatus]
    reservedFor:[resource.v1beta2.ResourceClaimConsumerReference]`,
  'resource.v1beta2.ResourceClaimTemplate': `
    apiVersion:text kind:text metadata:ObjectMeta spec:resource.v1beta2.ResourceClaimTemplateSpec`,
  'resource.v1beta2.ResourceClaimTemplateSpec': `
    metadata:ObjectMeta spec:resource.v1beta2.ResourceClaimSpec`,
  'resource.v1beta2.ResourcePool': `
    generation:int64 name:text resourceSliceCount:int64`,
  'resource.v1beta2.ResourceSlice': `
    apiVersion:text kind:text metadata:ObjectMeta spec:resource.v1beta2.ResourceSliceSpec`,
  'resource.v1beta2.ResourceSliceSpec': `
    allNodes:flag devices:[resource.v1beta2.Device] driver:text nodeName:text nodeSelector:NodeSelector
    perDeviceNodeSelection:flag pool:resource.v1beta2.ResourcePool sharedCounters:[resource.v1beta2.CounterSet]`,
  'scheduling.PriorityClass': `
    apiVersion:text description:text globalDefault:flag kind:text metadata:ObjectMeta
    preemptionPolicy:(Never|PreemptLowerPriority) value:int32`,
  'storage.CSIDriver': `
    apiVersion:text kind:text metadata:ObjectMeta spec:storage.CSIDriverSpec`,
  'storage.CSIDriverSpec': `
    attachRequired:flag fsGroupPolicy:text nodeAllocatableUpdatePeriodSeconds:int64@33- podInfoOnMount:flag
    requiresRepublish:flag seLinuxMount:flag storageCapacity:flag tokenRequests:[storage.TokenRequest]
    volumeLifecycleModes:[text]`,
  'storage.CSINode': `
    apiVersion:text kind:text metadata:ObjectMeta spec:storage.CSINodeSpec`,
  'storage.CSINodeDriver': `
    allocatable:storage.VolumeNodeResources name:text nodeID:text topologyKeys:[text]`,
  'storage.CSINodeSpec': `
    drivers:[storage.CSINodeDriver]`,
  'storage.CSIStorageCapacity': `
    apiVersion:text capacity:quantity kind:text maximumVolumeSize:quantity metadata:ObjectMeta
    nodeTopology:LabelSelector storageClassName:text`,
  'storage.StorageClass': `
    allowVolumeExpansion:flag allowedTopologies:[TopologySelectorTerm] apiVersion:text kind:text metadata:ObjectMeta
    mountOptions:[text] parameters:{text} provisioner:text reclaimPolicy:(Delete|Recycle|Retain)
    volumeBindingMode:(Immediate|WaitForFirstConsumer)`,
  'storage.TokenRequest': `
    audience:text expirationSeconds:int64`,
  'storage.VolumeAttachment': `
    apiVersion:text kind:text metadata:ObjectMeta spec:storage.VolumeAttachmentSpec
    status:storage.VolumeAttachmentStatus`,
  'storage.VolumeAttachmentSource': `
    inlineVolumeSpec:PersistentVolumeSpec persistentVolumeName:text`,
  'storage.VolumeAttachmentSpec': `
    attacher:text nodeName:text source:storage.VolumeAttachmentSource`,
  'storage.VolumeAttachmentStatus': `
    attachError:storage.VolumeError attached:flag attachmentMetadata:{text} detachError:storage.VolumeError`,
  'storage.VolumeAttributesClass': `
    apiVersion:text driverName:text kind:text metadata:ObjectMeta parameters:{text}`,
  'storage.VolumeError': `
    errorCode:int32@33- message:text time:time`,
  'storage.VolumeNodeResources': `
    count:int32`,
  'storage.v1alpha1.VolumeAttributesClass': `
    apiVersion:text driverName:text kind:text metadata:ObjectMeta parameters:{text}`,
  'storage.v1beta1.VolumeAttributesClass': `
    apiVersion:text driverName:text kind:text metadata:ObjectMeta parameters:{text}`,
  'storagemigration.v1alpha1.GroupVersionResource': `
    group:text resource:text version:text`,
  'storagemigration.v1alpha1.MigrationCondition': `
    lastUpdateTime:time message:text reason:text status:text type:text`,
  'storagemigration.v1alpha1.StorageVersionMigration': `
    apiVersion:text kind:text metadata:ObjectMeta spec:storagemigration.v1alpha1.StorageVersionMigrationSpec
    status:storagemigration.v1alpha1.StorageVersionMigrationStatus`,
  'storagemigration.v1alpha1.StorageVersionMigrationSpec': `
    continueToken:text resource:storagemigration.v1alpha1.GroupVersionResource`,
  'storagemigration.v1alpha1.StorageVersionMigrationStatus': `
    conditions:[storagemigration.v1alpha1.MigrationCondition] resourceVersion:text`,
};
