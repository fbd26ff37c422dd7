"""HCCR-GoogLeNet (Zhong, Jin and Xie 2015), the network by which the CycleGAN paper measures its characters."""
