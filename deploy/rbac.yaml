# What `jobcond watch -A` may ask for with the built-in rules: the workloads, their parts and schedules, what
# their Pods wait on, and Events. A type that the cluster lacks does no harm here.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: jobcond
rules:
  - verbs: [list, watch]
    apiGroups: ['']
    resources: [events, namespaces, nodes, persistentvolumeclaims, persistentvolumes, pods, replicationcontrollers,
      services]
  - {verbs: [list, watch], apiGroups: [acid.zalan.do], resources: [postgresqls]}
  - {verbs: [list, watch], apiGroups: [acme.cert-manager.io], resources: [orders]}
  - {verbs: [list, watch], apiGroups: [agents.x-k8s.io], resources: [sandboxes]}
  - verbs: [list, watch]
    apiGroups: [apiextensions.crossplane.io]
    resources: [compositeresourcedefinitions, managedresourceactivationpolicies, managedresourcedefinitions]
  - {verbs: [list, watch], apiGroups: [apiregistration.k8s.io], resources: [apiservices]}
  - {verbs: [list, watch], apiGroups: [apps], resources: [daemonsets, deployments, replicasets, statefulsets]}
  - verbs: [list, watch]
    apiGroups: [apps.kruise.io]
    resources: [advancedcronjobs, broadcastjobs, clonesets, daemonsets, imagepulljobs, sidecarsets, statefulsets,
      uniteddeployments]
  - {verbs: [list, watch], apiGroups: [apps.nvidia.com], resources: [nimcaches, nimservices]}
  - {verbs: [list, watch], apiGroups: [apps.openshift.io], resources: [deploymentconfigs]}
  - verbs: [list, watch]
    apiGroups: [argoproj.io]
    resources: [analysisruns, applications, applicationsets, cronworkflows, experiments, rollouts, workflows]
  - {verbs: [list, watch], apiGroups: [astra.netapp.io], resources: [backups]}
  - {verbs: [list, watch], apiGroups: [batch], resources: [cronjobs, jobs]}
  - {verbs: [list, watch], apiGroups: [batch.volcano.sh], resources: [jobs]}
  - {verbs: [list, watch], apiGroups: [bitnami.com], resources: [sealedsecrets]}
  - {verbs: [list, watch], apiGroups: [cdi.kubevirt.io], resources: [datavolumes]}
  - {verbs: [list, watch], apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests]}
  - verbs: [list, watch]
    apiGroups: [cluster.x-k8s.io]
    resources: [clusterclasses, clusters, machinedeployments, machinehealthchecks, machinepools, machines, machinesets]
  - {verbs: [list, watch], apiGroups: [controlplane.cluster.x-k8s.io], resources: [kubeadmcontrolplanes]}
  - {verbs: [list, watch], apiGroups: [elasticsearch.k8s.elastic.co], resources: [elasticsearches]}
  - {verbs: [list, watch], apiGroups: [external-secrets.io], resources: [clusterexternalsecrets, externalsecrets]}
  - {verbs: [list, watch], apiGroups: [flagger.app], resources: [canaries]}
  - {verbs: [list, watch], apiGroups: [flink.apache.org], resources: [flinkdeployments, flinksessionjobs]}
  - verbs: [list, watch]
    apiGroups: [gateway.networking.k8s.io]
    resources: [backendtlspolicies, gatewayclasses, gateways, grpcroutes, httproutes, listenersets, tcproutes,
      tlsroutes, udproutes]
  - {verbs: [list, watch], apiGroups: [gateway.networking.x-k8s.io], resources: [xlistenersets]}
  - {verbs: [list, watch], apiGroups: [grafana.integreatly.org], resources: [grafanas]}
  - {verbs: [list, watch], apiGroups: [jobset.x-k8s.io], resources: [jobsets]}
  - {verbs: [list, watch], apiGroups: [k8s.mariadb.com], resources: [backups, restores, sqljobs]}
  - verbs: [list, watch]
    apiGroups: [kafka.strimzi.io]
    resources: [kafkabridges, kafkaconnectors, kafkaconnects, kafkamirrormaker2s, kafkamirrormakers, kafkarebalances,
      kafkas, kafkatopics, kafkausers]
  - {verbs: [list, watch], apiGroups: [keda.sh], resources: [scaledjobs, scaledobjects]}
  - verbs: [list, watch]
    apiGroups: [kubeflow.org]
    resources: [experiments, jaxjobs, mpijobs, notebooks, paddlejobs, pytorchjobs, tfjobs, trials, xgboostjobs]
  - {verbs: [list, watch], apiGroups: [kueue.x-k8s.io], resources: [clusterqueues, localqueues, workloads]}
  - {verbs: [list, watch], apiGroups: [leaderworkerset.x-k8s.io], resources: [leaderworkersets]}
  - {verbs: [list, watch], apiGroups: [lifecycle.keptn.sh], resources: [keptnevaluations, keptntasks]}
  - verbs: [list, watch]
    apiGroups: [monitoring.coreos.com]
    resources: [alertmanagers, prometheusagents, prometheuses, thanosrulers]
  - {verbs: [list, watch], apiGroups: [networking.k8s.io], resources: [ingresses]}
  - {verbs: [list, watch], apiGroups: [opentelemetry.io], resources: [opentelemetrycollectors]}
  - verbs: [list, watch]
    apiGroups: [operators.coreos.com]
    resources: [catalogsources, clusterserviceversions, installplans, subscriptions]
  - {verbs: [list, watch], apiGroups: [ops.crossplane.io], resources: [operations]}
  - verbs: [list, watch]
    apiGroups: [pkg.crossplane.io]
    resources: [configurationrevisions, configurations, functionrevisions, functions, providerrevisions, providers]
  - verbs: [list, watch]
    apiGroups: [postgresql.cnpg.io]
    resources: [backups, clusters, databaseroles, databases, poolers, publications, subscriptions]
  - {verbs: [list, watch], apiGroups: [rabbitmq.com], resources: [rabbitmqclusters]}
  - {verbs: [list, watch], apiGroups: [ray.io], resources: [rayclusters, rayjobs, rayservices]}
  - {verbs: [list, watch], apiGroups: [resource.k8s.io], resources: [resourceclaims]}
  - {verbs: [list, watch], apiGroups: [rollouts.kruise.io], resources: [rollouts]}
  - {verbs: [list, watch], apiGroups: [route.openshift.io], resources: [routes]}
  - {verbs: [list, watch], apiGroups: [scheduling.k8s.io], resources: [podgroups]}
  - {verbs: [list, watch], apiGroups: [scheduling.volcano.sh], resources: [podgroups]}
  - {verbs: [list, watch], apiGroups: [serving.knative.dev], resources: [configurations, services]}
  - verbs: [list, watch]
    apiGroups: [serving.kserve.io]
    resources: [inferencegraphs, inferenceservices, llminferenceservices]
  - {verbs: [list, watch], apiGroups: [snapshot.storage.k8s.io], resources: [volumesnapshots]}
  - {verbs: [list, watch], apiGroups: [spark.apache.org], resources: [sparkapplications]}
  - verbs: [list, watch]
    apiGroups: [sparkoperator.k8s.io]
    resources: [scheduledsparkapplications, sparkapplications]
  - {verbs: [list, watch], apiGroups: [storage.k8s.io], resources: [volumeattachments]}
  - {verbs: [list, watch], apiGroups: [tekton.dev], resources: [customruns, pipelineruns, taskruns]}
  - {verbs: [list, watch], apiGroups: [tower.ansible.com], resources: [ansiblejobs]}
  - {verbs: [list, watch], apiGroups: [trainer.kubeflow.org], resources: [trainjobs]}
  - {verbs: [list, watch], apiGroups: [velero.io], resources: [backups, restores, schedules]}
  - {verbs: [list, watch], apiGroups: [workload.codeflare.dev], resources: [appwrappers]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: jobcond
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: jobcond}
subjects:
  - {kind: ServiceAccount, name: jobcond, namespace: jobcond}
