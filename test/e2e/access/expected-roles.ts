/** Who may call each operation. A new one fails roles.test.ts until its id is added here. */
const TABLE = {
  open: "getSignIn signIn beginProviderSignIn finishProviderSignIn",

  "admin operator viewer trigger": `
    getOpenApi getMe changeOwnPassword signInByToken signOut
    listJobs getJob listAttempts explainJob getRun listRunSteps getProfileJob`,

  "admin operator trigger":
    "enqueueJob enqueueInput enqueueJobs listLogLines startRun streamBackup streamResult listRejectedRecords",

  "admin operator viewer": `
    getHistory countJobs
    listQueues getQueue
    listServices getService
    listDeferred getDeferred listAlerts summarizeAlerts getAlert
    listFlows getFlow listRuns listBatches
    listProfiles getProfile listFormats listChannels
    listRules getRule explainRule listOccurrences getSchedule previewSchedule listCalendars getCalendar listCalendarDays
    listNodes getNode listPlugins listActivities streamEvents getThrottle`,

  "admin operator": `
    groupQueueErrors
    listServiceLogLines runService stopService resumeService disableService enableService
    resumeRun cancelRun
    previewProfile listBackups restartJob restartJobs replayJob
    cancelJob retryJob removeJob cancelJobs retryJobs removeJobs
    countDeferred createDeferred cancelDeferred listMail getMail retryMail cancelMail dismissAlert
    enableRule disableRule runRule listProcessedFiles deleteProcessedFile
    pauseQueue resumeQueue drainNode resumeNode saveThrottle`,

  admin: `
    saveQueue deleteQueue listQueueVersions restoreQueue
    saveService deleteService listServiceVersions restoreService
    previewFiles
    saveRule deleteRule listRuleVersions restoreRule saveCalendar deleteCalendar listCalendarVersions restoreCalendar
    previewCalendar listCountries
    saveFlow deleteFlow listFlowVersions restoreFlow
    saveProfile deleteProfile listProfileVersions restoreProfile compareProfileVersions previewProfileDraft rebuildBackupIndex
    getSettings saveSettings listSettingsVersions restoreSettings
    listContexts getContext saveContext deleteContext listContextVersions restoreContext
    listProviders getProvider saveProvider deleteProvider listProviderVersions restoreProvider
    exportDefinitions applyDefinitions getPlugin reloadPlugins switchPlugin streamDump
    listSecrets getSecret saveSecret deleteSecret rotateSecretKey
    listUsers createUser getUser changeUser deleteUser
    listTokens getToken createToken rotateToken revokeToken
    listAudit verifyAudit`,
};

export const EXPECTED_ROLES = Object.fromEntries(
  Object.entries(TABLE).flatMap(([roles, ids]) =>
    ids
      .trim()
      .split(/\s+/)
      .map((id) => [id, roles.split(" ")]),
  ),
);
