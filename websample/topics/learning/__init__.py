"""The steps of training: counting words, fitting weights, calibrating and measuring."""
