"""Computing the automatic metrics of a campaign."""
