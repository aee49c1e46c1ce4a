//! The one table of diagnostic codes. Numbered codes are upstream's, so that its documentation still applies.

use super::Severity;

macro_rules! codes {
    ($($variant:ident = $name:literal, $severity:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Code {
            $($variant,)*
        }

        impl Code {
            pub(crate) const ALL: &[Code] = &[$(Code::$variant,)*];

            pub(crate) fn name(self) -> &'static str {
                match self {
                    $(Code::$variant => $name,)*
                }
            }

            pub(crate) fn severity(self) -> Severity {
                match self {
                    $(Code::$variant => Severity::$severity,)*
                }
            }
        }
    };
}

codes! {
    // Documents
    SyntaxError = "SYNTAX_ERROR", Error;
    MissingAgent = "MISSING_AGENT", Error;
    MissingGoal = "MISSING_GOAL", Error;
    UnknownSection = "UNKNOWN_SECTION", Error;
    DuplicateSection = "DUPLICATE_SECTION", Error;
    DuplicateAgent = "DUPLICATE_AGENT", Error;
    InvalidValue = "INVALID_VALUE", Error;
    UnknownTemplate = "UNKNOWN_TEMPLATE", Error;
    LimitExceeded = "LIMIT_EXCEEDED", Error;
    GuardSkipped = "GUARD_SKIPPED", Error;
    UnknownKey = "UNKNOWN_KEY", Warning;
    DuplicateKey = "DUPLICATE_KEY", Warning;
    MixedIndent = "MIXED_INDENT", Warning;
    NotPortable = "NOT_PORTABLE", Warning;
    NeedsModel = "NEEDS_MODEL", Warning;
    LanguageNotRead = "LANGUAGE_NOT_READ", Warning;
    Untranslated = "UNTRANSLATED", Warning;
    TrailingComment = "TRAILING_COMMENT", Warning;
    LiteralBackslash = "LITERAL_BACKSLASH", Warning;
    SmartQuotes = "SMART_QUOTES", Warning;
    BooleanSpelling = "BOOLEAN_SPELLING", Warning;
    RouteWhenMultilineJoined = "ROUTE_WHEN_MULTILINE_JOINED", Warning;
    GuardrailsNotEnforced = "GUARDRAILS_NOT_ENFORCED", Warning;
    StepHeaderNotPortable = "W217", Warning;
    Ignored = "IGNORED", Note;

    // Expressions and templates
    InvalidCelSyntax = "INVALID_CEL_SYNTAX", Error;
    CelExpressionLimit = "CEL_EXPRESSION_LIMIT", Error;
    TemplateSyntax = "TEMPLATE_SYNTAX", Error;
    ImmutableSystemIdentifier = "IMMUTABLE_SYSTEM_IDENTIFIER", Error;
    NotPrecedence = "NOT_PRECEDENCE", Warning;
    CelMatchPatternRejected = "CEL_MATCH_PATTERN_REJECTED", Warning;
    ContainsOnList = "CONTAINS_ON_LIST", Warning;
    UnsetCompared = "UNSET_COMPARED", Warning;
    UnknownChannel = "UNKNOWN_CHANNEL", Warning;
    MatchesInfixLiteralAmbiguous = "MATCHES_INFIX_LITERAL_AMBIGUOUS", Warning;
    MatchesFunctionRegexLiteral = "MATCHES_FUNCTION_REGEX_LITERAL", Warning;
    CelConditionUnresolvedCall = "CEL_CONDITION_UNRESOLVED_CALL", Warning;
    UndefinedConditionVar = "UNDEFINED_CONDITION_VAR", Warning;
    UndefinedTemplateVar = "UNDEFINED_TEMPLATE_VAR", Warning;
    ReservedVariableName = "RESERVED_VARIABLE_NAME", Warning;
    SingleBrace = "SINGLE_BRACE", Warning;

    // Fields
    GatherValidationRuleRequired = "GATHER_VALIDATION_RULE_REQUIRED", Error;
    GatherCheckInvalid = "GATHER_CHECK_INVALID", Error;
    UnsafeRegex = "UNSAFE_REGEX", Error;
    GatherInlineAtTopLevel = "GATHER_INLINE_AT_TOP_LEVEL", Error;
    UnknownStrategy = "E170", Error;
    YamlActivationInvalid = "E175", Error;
    InvalidDependsOnRef = "INVALID_DEPENDS_ON_REF", Error;
    CircularDependsOn = "CIRCULAR_DEPENDS_ON", Error;
    UnknownFieldKey = "W170", Warning;
    ValidateNotOneLine = "W174", Warning;
    ValidateNotText = "W175", Warning;
    OptionalWithDefault = "W822", Warning;
    UnusedRequiredGatherField = "UNUSED_REQUIRED_GATHER_FIELD", Warning;
    SystemIdentifierShadow = "SYSTEM_IDENTIFIER_SHADOW", Warning;
    GatherListFormIgnored = "GATHER_LIST_FORM_IGNORED", Error;
    GatherFieldNameIgnored = "GATHER_FIELD_NAME_IGNORED", Error;
    GatherRequiredNotOverridden = "GATHER_REQUIRED_NOT_OVERRIDDEN", Warning;
    GatherDefaultNotStored = "GATHER_DEFAULT_NOT_STORED", Warning;
    GatherRegexDoubleBackslash = "GATHER_REGEX_DOUBLE_BACKSLASH", Warning;
    GatherRegexOnNonText = "GATHER_REGEX_ON_NON_TEXT", Warning;
    GatherValidateNotAFunction = "GATHER_VALIDATE_NOT_A_FUNCTION", Warning;
    GatherValidateCodeIgnored = "GATHER_VALIDATE_CODE_IGNORED", Warning;
    GatherRetriesUnhandled = "GATHER_RETRIES_UNHANDLED", Warning;
    GatherHandlerNotRun = "GATHER_HANDLER_NOT_RUN", Warning;
    GatherNeverFilled = "GATHER_NEVER_FILLED", Warning;
    GatherInferIgnored = "GATHER_INFER_IGNORED", Warning;
    GatherListAndRange = "GATHER_LIST_AND_RANGE", Warning;
    GatherBoundIgnored = "GATHER_BOUND_IGNORED", Warning;
    GatherFormatIgnored = "GATHER_FORMAT_IGNORED", Warning;
    GatherOptionQuoted = "GATHER_OPTION_QUOTED", Warning;
    GatherActivationInvalid = "GATHER_ACTIVATION_INVALID", Warning;
    GatherDependsOnIgnored = "GATHER_DEPENDS_ON_IGNORED", Warning;
    GatherUnknownValue = "GATHER_UNKNOWN_VALUE", Warning;
    GatherMaskIgnored = "GATHER_MASK_IGNORED", Warning;
    GatherTransientInStep = "GATHER_TRANSIENT_IN_STEP", Warning;
    GatherDisplayUnknown = "GATHER_DISPLAY_UNKNOWN", Warning;

    // Types, entities, lookups and intents
    GatherEntityRefUnresolved = "GATHER_ENTITY_REF_UNRESOLVED", Error;
    GatherEntityRefConflict = "GATHER_ENTITY_REF_CONFLICT", Error;
    EntityDuplicateDeclaration = "ENTITY_DUPLICATE_DECLARATION", Error;
    UnknownFieldType = "UNKNOWN_FIELD_TYPE", Warning;
    UnknownTemporal = "UNKNOWN_TEMPORAL", Warning;
    AnchoredExtractionPattern = "ANCHORED_EXTRACTION_PATTERN", Warning;
    EnumWithoutOptions = "ENUM_WITHOUT_OPTIONS", Error;
    EntityKeyCase = "W171", Warning;
    UnknownEntityType = "W172", Warning;
    EntityLineIgnored = "ENTITY_LINE_IGNORED", Warning;
    DuplicateSynonym = "DUPLICATE_SYNONYM", Warning;
    FuzzyThresholdRange = "FUZZY_THRESHOLD_RANGE", Warning;
    LookupTableUndeclared = "LOOKUP_TABLE_UNDECLARED", Warning;
    ConversionSkipped = "CONVERSION_SKIPPED", Warning;
    UnknownLexicalFallback = "W460", Warning;
    DuplicateIntent = "W462", Warning;
    IntentDropped = "W463", Warning;
    IndistinctIntents = "INDISTINCT_INTENTS", Warning;
    NluIntentsNotPortable = "NLU_INTENTS_NOT_PORTABLE", Warning;

    // Flows
    ReasoningMissing = "E200", Error;
    DanglingStepRef = "DANGLING_STEP_REF", Error;
    DuplicateStep = "DUPLICATE_STEP", Error;
    FlowEmpty = "FLOW_EMPTY", Error;
    InvalidFlowStepAttemptContract = "INVALID_FLOW_STEP_ATTEMPT_CONTRACT", Error;
    CallKeyMisplaced = "E203", Error;
    DigressionActionNotListed = "E260", Error;
    DigressionActionUnknown = "E261", Error;
    DigressionKeyInvalid = "E268", Error;
    DigressionTerminalNotLast = "DIGRESSION_TERMINAL_NOT_LAST", Error;
    DigressionDelegateMustReturn = "DIGRESSION_DELEGATE_MUST_RETURN", Error;
    DigressionHandoffMustBeTerminal = "DIGRESSION_HANDOFF_MUST_BE_TERMINAL", Error;
    DuplicateDigressionIntent = "DUPLICATE_DIGRESSION_INTENT", Error;
    GoalOnScriptedStep = "W200", Warning;
    ToolsOnScriptedStep = "W201", Warning;
    DuplicateStepKey = "W218", Warning;
    FlowStepUnreachable = "FLOW_STEP_UNREACHABLE", Warning;
    FlowCycleNeverWaits = "FLOW_CYCLE_NEVER_WAITS", Warning;
    FlowReentryWithoutClear = "FLOW_REENTRY_WITHOUT_CLEAR", Warning;
    FlowStepNoExit = "FLOW_STEP_NO_EXIT", Warning;
    FlowCheckWithoutOnFail = "FLOW_CHECK_WITHOUT_ON_FAIL", Warning;
    FlowOnInputGatherOrderAmbiguity = "FLOW_ON_INPUT_GATHER_ORDER_AMBIGUITY", Warning;
    FlowPromptlessOnInputUnmatchedTrap = "FLOW_PROMPTLESS_ON_INPUT_UNMATCHED_TRAP", Warning;
    FlowOnInputGateAfterConsumedInput = "FLOW_ON_INPUT_GATE_AFTER_CONSUMED_INPUT", Warning;
    FlowStepWhenIgnored = "FLOW_STEP_WHEN_IGNORED", Warning;
    FlowReadBeforeWrite = "FLOW_READ_BEFORE_WRITE", Warning;
    FlowBranchWithoutThen = "FLOW_BRANCH_WITHOUT_THEN", Warning;
    SubIntentKeyIgnored = "SUB_INTENT_KEY_IGNORED", Warning;
    UnsupportedStepKey = "UNSUPPORTED_STEP_KEY", Warning;
    StepPersonaIgnored = "W498", Note;

    // Lifecycle
    StartBranchActionMisplaced = "E380", Error;
    StartSetEmpty = "E393", Error;
    NoInputHookRespondUnsupported = "NO_INPUT_HOOK_RESPOND_UNSUPPORTED", Error;
    OnErrorActionInvalid = "ON_ERROR_ACTION_INVALID", Error;
    PlainEnglishCompleteWhen = "PLAIN_ENGLISH_COMPLETE_WHEN", Error;
    MemoryFormat = "E492", Error;
    MemorySource = "E493", Error;
    MemoryDerived = "E498", Error;
    StartActionDropped = "W381", Warning;
    StartWhenIgnored = "W496", Warning;
    OnStartHandoffTargetInvalid = "ON_START_HANDOFF_TARGET_INVALID", Warning;
    HookWhenBranchInvalidCel = "HOOK_WHEN_BRANCH_INVALID_CEL", Warning;
    OnErrorHandlerTypeDrift = "ON_ERROR_HANDLER_TYPE_DRIFT", Warning;
    CompleteSetBlockIgnored = "W360", Warning;
    UnknownPriority = "W351", Warning;
    InvalidEscalationReason = "INVALID_ESCALATION_REASON", Warning;
    ConstraintLabel = "W823", Warning;
    ConstraintScopeUnknown = "W824", Warning;
    PlainConstraintListItems = "PLAIN_CONSTRAINT_LIST_ITEMS", Warning;
    GuardrailBuiltinNotBound = "GUARDRAIL_BUILTIN_NOT_BOUND", Warning;
    ConstraintNoWayOut = "CONSTRAINT_NO_WAY_OUT", Warning;

    // Tools
    ToolSignatureInvalid = "TOOL_SIGNATURE_INVALID", Error;
    ToolDuplicate = "TOOL_DUPLICATE", Error;
    ToolImportNotFound = "TOOL_IMPORT_NOT_FOUND", Error;
    ToolBindingInvalid = "TOOL_BINDING_INVALID", Error;
    CollectDataInvalid = "COLLECT_DATA_INVALID", Error;
    ToolUndeclared = "TOOL_UNDECLARED", Warning;
    ToolUnknownArgument = "TOOL_UNKNOWN_ARGUMENT", Warning;
    PlaintextHttpHeaderSecret = "PLAINTEXT_HTTP_HEADER_SECRET", Warning;

    // Several agents
    EnabledWhenSemanticReference = "ENABLED_WHEN_SEMANTIC_REFERENCE", Error;
    InvalidHandoffTarget = "INVALID_HANDOFF_TARGET", Error;
    DelegateChildGatherInputUnmapped = "DELEGATE_CHILD_GATHER_INPUT_UNMAPPED", Error;
    DelegateChildHandoffUnsupported = "DELEGATE_CHILD_HANDOFF_UNSUPPORTED", Error;
    InvalidDelegateFailureAction = "INVALID_DELEGATE_FAILURE_ACTION", Error;
    HandoffContextKeyCase = "HANDOFF_CONTEXT_KEY_CASE", Warning;
    HandoffHistoryIgnored = "HANDOFF_HISTORY_IGNORED", Warning;
    HandoffOnReturnWithoutReturn = "HANDOFF_ON_RETURN_WITHOUT_RETURN", Warning;
    HandoffUndeclared = "HANDOFF_UNDECLARED", Warning;
    UndeclaredIntentCategory = "UNDECLARED_INTENT_CATEGORY", Warning;
    UnknownHandoffReturnField = "UNKNOWN_HANDOFF_RETURN_FIELD", Warning;
    UnsupportedHandoffOnReturnAction = "UNSUPPORTED_HANDOFF_ON_RETURN_ACTION", Warning;
    CelInInputMapping = "CEL_IN_INPUT_MAPPING", Warning;
    DelegateOnFailIgnored = "DELEGATE_ON_FAIL_IGNORED", Warning;
    UnknownDelegateReturnField = "UNKNOWN_DELEGATE_RETURN_FIELD", Warning;

    // Voice
    GatherAsrUnknownKey = "GATHER_ASR_UNKNOWN_KEY", Error;
    GatherAsrTermsBindingInvalid = "GATHER_ASR_TERMS_BINDING_INVALID", Error;
    GatherAsrTermsBindingForbidden = "GATHER_ASR_TERMS_BINDING_FORBIDDEN", Error;
    GatherDtmfFinishKeyInvalid = "GATHER_DTMF_FINISH_KEY_INVALID", Error;
    VoiceInvalidBargeIn = "VOICE_INVALID_BARGE_IN", Error;
    VoiceListeningCallLevelOnly = "VOICE_LISTENING_CALL_LEVEL_ONLY", Error;
    VoiceNoInputIllegalPlacement = "VOICE_NO_INPUT_ILLEGAL_PLACEMENT", Error;
    NoInputTargetNoHook = "NO_INPUT_TARGET_NO_HOOK", Error;
    VoiceInvalidValue = "VOICE_INVALID_VALUE", Error;
    SecureInputInvalidMode = "SECURE_INPUT_INVALID_MODE", Error;
    SecureInputMissingPrompt = "SECURE_INPUT_MISSING_PROMPT", Error;
    SecureInputMissingDeliverTool = "SECURE_INPUT_MISSING_DELIVER_TOOL", Error;
    SecureInputEmptyOutcomeRoute = "SECURE_INPUT_EMPTY_OUTCOME_ROUTE", Error;
    SecureInputInvalidNotSecret = "SECURE_INPUT_INVALID_NOT_SECRET", Error;
    SecureInputInvalidResultContract = "SECURE_INPUT_INVALID_RESULT_CONTRACT", Error;
    SecureInputPromptSecureReference = "SECURE_INPUT_PROMPT_SECURE_REFERENCE", Error;
    SecureEmbeddedPlaceholder = "SECURE_EMBEDDED_PLACEHOLDER", Error;
    SecureUnknownField = "SECURE_UNKNOWN_FIELD", Error;
    GatherAsrReasoningUnsupported = "GATHER_ASR_REASONING_UNSUPPORTED", Warning;
    GatherAsrSharedStep = "GATHER_ASR_SHARED_STEP", Warning;
    SecureInputKeyUnknown = "W208", Warning;
    SecureFieldKeyUnknown = "W210", Warning;
}
