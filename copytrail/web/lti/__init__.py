"""The service as an LTI 1.3 tool: `registering` with a platform, `launching`, and `deep_linking`."""

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
TIMEOUT = 10
"""Seconds for which a platform may be silent."""
