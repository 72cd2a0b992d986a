import subprocess
import sys


def test_computing_ap_loads_no_heavy_library():
    script = (
        "import sys, apteach; apteach.average_precision([1, 0]); apteach.worst_ap(3, 1);"
        "print({'matplotlib', 'ipywidgets', 'pandas', 'IPython'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_metrics_for_the_checker_need_only_numpy():
    script = """
import sys

sys.modules.update(dict.fromkeys(["pandas", "scipy", "tqdm", "matplotlib", "IPython"]))
import apteach

labels, scores, groups = apteach.read_ranking("D+ D- N+ N-")
print(apteach.by_group(labels, scores, groups), apteach.expected_ap(1000, 10))
print(apteach.compare_models(labels, scores, scores, groups, exact=True))
print(apteach.trapezoid_area(groups, scores, pos_label="day"), apteach.random_aps(5, 2))
print(apteach.mean_average_precision(["a", "b"], [[1, 0], [0, 1]], classes=["a", "b"]))
print(apteach.average_precision_at_k(labels, 2))
"""
    subprocess.run([sys.executable, "-c", script], check=True, stdout=subprocess.DEVNULL)
