// A sync wave ends when each object in it is Healthy or Degraded. Until then, the root Application ignores new commits.
// So these checks report Progressing only for work in progress, and for a limited time. After Degraded, the root
// retries.
import { NO_DEPENDENTS } from '../../kubernetes/readiness/argo-cd';

/** On an object with one of these checks: the seconds after which it counts as Degraded while it is still not ready. */
const DEADLINE = 'keelson/deadline-seconds';

// Argo CD's Lua has no string library. Times in the same format compare correctly as text.
const COMMON = `local os = require("os")
local annotations = obj.metadata.annotations or {}
local status = obj.status or {}
if annotations["${NO_DEPENDENTS}"] == "true" then
  return { status = "Healthy", message = "Nothing depends on it, so the sync does not wait for it" }
end
local function waiting(since, message, usual)
  local seconds = tonumber(annotations["${DEADLINE}"] or "") or usual or 300
  if since ~= nil and since < os.date("!%Y-%m-%dT%H:%M:%SZ", os.time() - seconds) then
    return { status = "Degraded", message = message .. " since " .. since }
  end
  return { status = "Progressing", message = message }
end
`;

// An Application is Healthy before its first sync, with a chart that does not exist, and with an object that the
// cluster refuses. After a change to its spec it keeps its old status until the chart has been rendered.
const APPLICATION = `${COMMON}local spec = obj.spec or {}
local health = status.health or {}
local sync = status.sync or {}
local compared = sync.comparedTo
local operation = status.operationState or {}
local errors = {}
for _, condition in ipairs(status.conditions or {}) do
  errors[condition.type] = { status = "Degraded", message = condition.message or condition.type }
end

-- Argo CD leaves empty fields out of what it has compared.
local function same(a, b)
  if type(a) ~= "table" and type(b) ~= "table" then
    return (a or "") == (b or "")
  end
  a, b = a or {}, b or {}
  if type(a) ~= "table" or type(b) ~= "table" then
    return false
  end
  for key, value in pairs(a) do
    if not same(value, b[key]) then return false end
  end
  for key, value in pairs(b) do
    if a[key] == nil and not same(nil, value) then return false end
  end
  return true
end

if errors.InvalidSpecError then
  return errors.InvalidSpecError
end
if compared ~= nil then
  local field = next(spec.sources or {}) and "sources" or "source"
  if not same(spec[field], compared[field]) then
    return { status = "Progressing", message = "Waiting for Argo CD to read the new source" }
  end
end
if errors.ComparisonError then
  return errors.ComparisonError
end

local running = operation.phase == "Running" or operation.phase == "Terminating"
local request = obj.operation or operation.operation or {}
local healing = ((request.sync or {}).autoHealAttemptsCount or 0) > 0
if running and (operation.retryCount or 0) > 0 then
  return { status = "Degraded", message = operation.message or "Its sync has failed" }
end
if running then
  return waiting(operation.startedAt, "Its sync is running")
end
if obj.operation ~= nil then
  return { status = "Progressing", message = "Its sync is about to start" }
end
if sync.status ~= "Synced" and errors.SyncError then
  return errors.SyncError
end
if sync.status ~= "Synced" then
  local since = not healing and operation.finishedAt or health.lastTransitionTime
  return waiting(since or obj.metadata.creationTimestamp, "It is not synced")
end
if health.status == "Healthy" or health.status == "Degraded" then
  return { status = health.status, message = health.message or "" }
end
return waiting(health.lastTransitionTime or obj.metadata.creationTimestamp, "It is " .. (health.status or "new"))
`;

// The operator marks an Addon as Degraded only for its own errors. Argo CD's verdict is in the reasons of two
// conditions.
const ADDON = `${COMMON}local current = {}
local since = obj.metadata.creationTimestamp
for _, condition in ipairs(status.conditions or {}) do
  if condition.observedGeneration == nil or condition.observedGeneration == obj.metadata.generation then
    current[condition.type] = condition
  end
  if condition.type == "Ready" then
    since = condition.lastTransitionTime or since
  end
end
local ready = current.Ready or {}
local degraded = current.Degraded or {}
local synced = current.Synced or {}
local healthy = current.Healthy or {}
if degraded.status == "True" then
  return { status = "Degraded", message = degraded.message or "" }
end
if ready.status == "True" then
  return { status = "Healthy", message = ready.message or "" }
end
if synced.reason == "Unknown" then
  return { status = "Degraded", message = "Argo CD cannot render its Application" }
end
if synced.status == "True" and healthy.reason == "Degraded" then
  return { status = "Degraded", message = healthy.message or "" }
end
return waiting(since, ready.message or "Waiting for the addon operator")
`;

// Argo CD's own check says Degraded until a new CRD is established, and then does not look again for minutes.
const CRD = `for _, condition in ipairs((obj.status or {}).conditions or {}) do
  if condition.type == "NamesAccepted" and condition.status == "False" then
    return { status = "Degraded", message = condition.message or "Its names are refused" }
  end
end
return { status = "Healthy", message = "" }
`;

// Argo CD's own checks say Degraded all the while that Cluster API's objects wait for their machines.
const clusterApi = (type: string): string => `${COMMON}local since = obj.metadata.creationTimestamp
local message = "Waiting for Cluster API"
if (obj.spec or {}).paused then
  return { status = "Suspended", message = "It is paused" }
end
if status.failureMessage ~= nil then
  return { status = "Degraded", message = status.failureMessage }
end
for _, condition in ipairs(status.conditions or {}) do
  if condition.type == "${type}" then
    if condition.status == "True" then
      return { status = "Healthy", message = "" }
    end
    since = condition.lastTransitionTime or since
    message = condition.message or condition.reason or message
  end
end
return waiting(since, message, 1800)
`;

/** The entries of `argocd-cm` that make a sync wave wait for what is in it. `ArgoCd` installs them. */
export const ARGO_CD_HEALTH_CHECKS: Readonly<Record<string, string>> = Object.freeze({
  'resource.customizations.health.argoproj.io_Application': APPLICATION,
  'resource.customizations.health.addons.in-cloud.io_Addon': ADDON,
  'resource.customizations.health.apiextensions.k8s.io_CustomResourceDefinition': CRD,
  'resource.customizations.health.cluster.x-k8s.io_Cluster': clusterApi('Ready'),
  'resource.customizations.health.cluster.x-k8s.io_MachineDeployment': clusterApi('Ready'),
  'resource.customizations.health.cluster.x-k8s.io_MachineHealthCheck': clusterApi('RemediationAllowed'),
  'resource.customizations.health.addons.cluster.x-k8s.io_ClusterResourceSet': clusterApi('ResourcesApplied'),
});
