"""Builds the description of one drawing. This package measures; rules/perception decides (Veselova 2003).

The rules run in this order: segmentation.lp and material.lp choose the parts and repeats; contacts.lp finds
where they touch; groups.lp builds the hierarchy; constraints.lp and extensions.lp list what holds;
obstruction.lp and tension.lp find what lies between and what is aligned; relevance.lp scores and cuts;
consistency.lp drops contradictions; salience.lp chooses what is shown.
"""
