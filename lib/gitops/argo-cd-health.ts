// Argo CD has no health check for either kind, so a sync wave would end as soon as its objects were created.

// A new Application is Healthy before its first sync, so Synced is required too.
const APPLICATION = `local status = obj.status or {}
local health = status.health or {}
local sync = status.sync or {}
if health.status == "Healthy" and sync.status ~= "Synced" then
  return { status = "Progressing", message = "Waiting for the Application to sync" }
end
if health.status == nil or health.status == "Missing" or health.status == "Unknown" then
  return { status = "Progressing", message = health.message or "Waiting for the Application's resources" }
end
return { status = health.status, message = health.message or "" }
`;

const ADDON = `local current = {}
for _, condition in ipairs((obj.status or {}).conditions or {}) do
  if condition.observedGeneration == nil or condition.observedGeneration == obj.metadata.generation then
    current[condition.type] = condition
  end
end
local ready = current.Ready or {}
local degraded = current.Degraded or {}
if degraded.status == "True" then
  return { status = "Degraded", message = degraded.message or "" }
end
if ready.status == "True" then
  return { status = "Healthy", message = ready.message or "" }
end
return { status = "Progressing", message = ready.message or "Waiting for the addon operator" }
`;

/** Entries of `argocd-cm`. */
export const HEALTH_CHECKS = {
  'resource.customizations.health.argoproj.io_Application': APPLICATION,
  'resource.customizations.health.addons.in-cloud.io_Addon': ADDON,
};
