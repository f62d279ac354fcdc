"""Playing over HTTP while workers are killed and storage fails."""
